import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.searching import around_match, searched_text, terms_of


def finds(query, content):
    text = searched_text(Item("", output=content))
    return all(term in text for term in terms_of(query))


@pytest.mark.parametrize(
    ("query", "content"),
    [
        ("DEVOLUCAO", "A devolução"),
        ("devoluça\u0303o", "devolucao"),
        ("strasse", "Straße"),
        ("istanbul isik", "İSTANBUL ışık"),
        ("lodz", "Łódź"),
        ("duong", "Đường"),
        ("οδος", "ΟΔΌΣ"),
        ("елка", "Ёлка"),
        ("احمد", "أَحْمَد"),
        ("שלום", "שָׁלוֹם"),
        ("订单", "我的订单在哪"),
        ("ガイド abc", "ｶﾞｲﾄﾞ ＡＢＣ"),
        ("can't", "can’t"),
        ("late refund", "The refund is late"),
        ('"refund is"', "The refund\n  is late"),
        ("são", [{"role": "tool", "content": '{"city": "S\\u00e3o Paulo"}'}]),
    ],
)
def test_case_and_accents_are_ignored(query, content):
    assert finds(query, content)


@pytest.mark.parametrize(
    ("query", "content"),
    [
        ("कल", "कुल"),
        ("かき", "かぎ"),
        ("하", "한"),
        ('"late refund"', "The refund is late"),
        ('"one two"', ["one", "two"]),
        ("assistant", [{"role": "assistant", "content": "Hi"}]),
        ("content", [{"role": "assistant", "content": "Hi"}]),
    ],
)
def test_other_words_and_the_structure_of_a_conversation_are_not_found(query, content):
    assert not finds(query, content)


@settings(max_examples=200)
@given(st.text(max_size=40))
def test_any_text_finds_itself(text):
    assert finds(text, f"before {text} after")


def test_a_snippet_starts_just_before_the_match():
    assert (
        around_match(["no", "é" * 50 + " a Devolução veio"], "devolucao", 2, 11) == "…a Devolução"
    )


def test_a_query_past_the_limit_is_refused():
    with pytest.raises(WorkbenchError, match="500"):
        terms_of("a" * 501)
