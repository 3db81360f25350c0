"""Reading items through the workflows, and notes to sort. A model wrote the notes."""

from tests.support.cards import submission
from tests.support.studies import row_ids
from workbench.domain.hashing import shuffle_key
from workbench.workflows.failure_modes import error_analysis, sort_notes
from workbench.workflows.labelling import reading

GROUPED_NOTES = {
    "en": [
        [
            "Promised a refund without calling the refund tool",
            "says the refund is done but never called the tool",
            "refund promised, no refund was issued",
            "Claims it refunded order 1182, tool never called",
        ],
        [
            "Invented a delivery date",
            "delivery date is made up",
            "gave a delivery date that the lookup did not return",
            "wrong delivry date",
        ],
        [
            "Rude tone with the customer",
            "tone is curt and rude",
            "rudely blames the customer",
            "dismissive tone",
        ],
    ],
    "pt": [
        [
            "Prometeu o reembolso sem chamar a ferramenta",
            "diz que reembolsou, mas a ferramenta não foi chamada",
            "reembolso prometido e não feito",
            "Afirma que fez o reembolso do pedido 1182",
        ],
        [
            "Inventou a data de entrega",
            "data de entrega inventada",
            "a data da entrega não consta na consulta",
            "prazo de entrega errado",
        ],
        [
            "Tom grosseiro com o cliente",
            "resposta grosseira e seca",
            "foi grosso e culpou o cliente",
            "tom rispido, grosseria",
        ],
    ],
    "zh": [
        [
            "没有调用工具就承诺退款",
            "说已经退款，但工具没被调用",
            "承诺了退款却没有执行",
            "声称订单1182已退款",
        ],
        ["编造了送达日期", "送达日期是编的", "查询结果里没有这个送达日期", "日期错误"],
        ["对客户语气粗鲁", "语气生硬", "态度粗鲁，责怪客户", "语气很不耐烦"],
    ],
    "ja": [
        [
            "ツールを呼ばずに返金を約束した",
            "返金済みと言うがツールは未使用",
            "返金を約束したが実行していない",
            "注文1182を返金したと主張",
        ],
        [
            "配達日をでっち上げた",
            "配達日が作り話",
            "検索結果にない配達日を伝えた",
            "配達予定日が間違っている",
        ],
        ["お客様への口調が失礼", "口調がそっけない", "失礼な態度でお客様を責めた", "冷たい口調"],
    ],
}


def item_of(access, card):
    with access.caller.database.read() as session:
        ids = row_ids(session, access.study_id)
    return next(item_id for item_id in ids if str(shuffle_key(item_id)) == card.item)


def read_all(access, notes, queue=reading):
    """Read until no more is dealt, writing the note that `notes` has for an item's id, if any."""
    seen, card = [], queue.next_card(access)
    while card and not card.questions[0].options:
        seen.append(item_of(access, card))
        card = queue.submit(access, submission(card, None, note=notes.get(seen[-1], "")))
    return seen


def sort(access, into, *words):
    """Put every note that holds one of the words in a failure mode."""
    notes = error_analysis(access).notes
    chosen = [note.wording for note in notes if any(word in note.text for word in words)]
    return sort_notes(access, chosen, into).mode


def summary(access):
    """{failure mode: (items read that show it, items read, other notes)}"""
    found = error_analysis(access).occurrences
    return {each.mode.name: (each.items, each.rate.n, each.other_notes) for each in found}
