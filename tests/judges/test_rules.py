from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.judge_server import JudgeServer
from tests.support.judging import run
from tests.support.studies import GROUNDED, HELPFUL
from workbench.domain.item import Item
from workbench.domain.rubric import Criterion
from workbench.domain.run import RunState
from workbench.domain.verdict import Status
from workbench.judges.kinds import parse_judge
from workbench.judges.kinds.rules.amounts import amounts_in

RETURNS = "A devolução é grátis até trinta dias após a compra."
FIGURES = "9,91%; 10,34%; 4,15%; 1.705M"


def verdict_of(kind, output, reference=None, criterion=GROUNDED, **settings):
    item = Item("i", output=output, reference=reference)
    return run({"name": "rule", "kind": kind, **settings}, [item], [criterion]).verdict


@pytest.mark.parametrize(
    ("reference", "output", "score"),
    [
        (RETURNS, "Até trinta dias após a compra, a devolução é grátis.", 0.6),
        (RETURNS, "Você não paga nada para devolver no primeiro mês.", 0),
        (RETURNS, "A devolução é grátis até noventa dias após a compra.", 0.9),
        ("मुझे किताबें पसंद हैं।", "मुझे किताबें पसंद हैं।", 1),
        ("किताब", "कातिब", 0),
        ("東京は晴れです。", "東京は晴れです。", 1),
        ("東京は晴れ", "京都は晴れ", 0.8),
        ("avó", "avô", 0),
        ("avó", "AVO\u0301", 1),
        (["a cat", "the big dog"], "the big dog", 1),
        ("something", "", 0),
    ],
)
def test_rouge_l(reference, output, score):
    verdict = verdict_of("rouge_l", output, reference)
    assert (verdict.score, verdict.label, verdict.probability) == (pytest.approx(score), None, None)


@pytest.mark.parametrize(
    ("locale", "reference", "output", "score"),
    [
        ("pt_BR", FIGURES, "9,95%; 10,3%; 4,2%; 1.700M", 0.875),
        ("pt_BR", FIGURES, "1,33%", 0),
        ("pt_BR", FIGURES, "10%", 0.375),
        ("pt-BR", "1.705M", "1,705B", 1),
        ("en", "1.705M", "1,705B", 0),
        ("en", "1", "1.01", 1),
        ("en", "100", "105", 0.5),
        ("en", "100", "105.01", 0),
        ("en", "0", "0.0001", 0),
        ("en", "0", "0.0", 1),
        ("en", "-5", "5", 0),
        ("en", ["7", "no idea", "9 and 3"], "3 or 9", 1),
    ],
)
def test_numbers(locale, reference, output, score):
    assert verdict_of("numbers", output, reference, locale=locale).score == score


@pytest.mark.parametrize(
    ("locale", "text", "values"),
    [
        ("en", "1. Pay $1,200.50\n2. Wait 3 days\n   1) or 8\n3. Go", "1200.5 3 8"),
        ("en", "**1.** Pay 5\n### 2. Wait", "5"),
        ("en", "Steps: 1. pay 30. 2. wait. It is 7. Then go", "30 7"),
        ("en", "(1) pay 30 and (2) wait", "30"),
        ("en", "42. That is all", "42"),
        ("en", "1.", "1"),
        ("en", "1. The total is 2. That is all", "2"),
        ("en", "5k, 2.5M, $3m, 1 billion, 4bn, 5 m, 6 km, 7MB", "5e3 25e5 3e6 1e9 4e9 5 6 7"),
        ("en", "10-20, -3, −4, -$5, .5 and 1,000,000.", "10 20 -3 -4 -5 0.5 1e6"),
        ("en", "Q3 of B2B, GPT-4 and v1.2", "4"),
        (
            "pt_BR",
            "R$ 1.234,50, R$2 mil, 1,5 milhões, 3 bi, 2 mil milhões",
            "1234.5 2e3 15e5 3e9 2e9",
        ),
        ("pt_BR", "5 milhas e 9.91", "5"),
        ("fr", "1\u202f234,5 et 12 000", "1234.5 12000"),
        ("de_CH", "1'234.5", "1234.5"),
        ("hi", "१२ और 1,00,000", "12 1e5"),
        ("ja", "価格は５００円", "500"),
    ],
)
def test_the_numbers_that_a_text_states(locale, text, values):
    assert amounts_in(text, locale).values == [Decimal(value) for value in values.split()]


@given(st.text(st.sampled_from("0123456789.,-) \nkM%$٣") | st.characters()))
def test_any_text_matches_its_own_numbers(text):
    judge = parse_judge({"name": "n", "kind": "numbers", "locale": "pt_BR"})
    if amounts_in(text, "pt_BR").values:
        assert judge.examine(text, Item("i", reference=text)).value == 1


def test_numbers_says_what_it_could_not_read_and_flags_stuffing():
    assert "9.91" in verdict_of("numbers", "9.91", "9,91", locale="pt_BR").rationale
    stuffed = verdict_of("numbers", " ".join(map(str, range(50))), "42", locale="en")
    assert (stuffed.score, stuffed.details) == (1, {"stuffed": True})


@pytest.mark.parametrize(
    ("kind", "reference", "settings"),
    [
        ("numbers", "1. Open it\n2. Close it", {"locale": "en"}),
        ("rouge_l", None, {}),
        ("rouge_l", "…", {}),
        ("exact", [], {}),
        ("contains", " ", {}),
    ],
)
def test_a_rule_with_nothing_to_check_is_skipped(kind, reference, settings):
    verdict = verdict_of(kind, "1 thing", reference, **settings)
    assert (verdict.status, verdict.score, verdict.label) == (Status.SKIPPED, None, None)


@pytest.mark.parametrize(
    ("kind", "output", "settings", "label"),
    [
        ("exact", " SA\u0303O  paulo\n", {}, "yes"),
        ("exact", "são paulo", {"ignore_case": False}, "no"),
        ("exact", "In São Paulo", {}, "no"),
        ("exact", [{"role": "assistant", "content": "Sampa"}], {}, "yes"),
        ("contains", "In São Paulo", {}, "yes"),
        ("contains", "", {}, "no"),
        ("contains", "As an AI, no", {"values": ["as an AI"], "negate": True}, "no"),
        ("one_of", "Refund", {"values": ["refund", 7]}, "yes"),
        ("one_of", "refund please", {"values": ["refund", 7]}, "no"),
        ("json", "true", {}, "yes"),
        ("json", "NaN", {}, "no"),
        ("json", "```json\n{}\n```", {}, "no"),
        ("json", '{"a": 1}', {"schema": {"required": ["a"]}}, "yes"),
        ("json", '{"b": 1}', {"schema": '{"required": ["a"]}'}, "no"),
    ],
)
def test_checks(kind, output, settings, label):
    assert verdict_of(kind, output, ["São Paulo", "Sampa"], **settings).label == label


def test_a_check_that_holds_passes_whatever_the_criterion_calls_passing():
    wrong = Criterion.from_spec("wrong", {"kind": "binary", "question": "?", "passing": ["no"]})
    assert verdict_of("exact", "a", "a", wrong).label == "no"
    on_a_scale = verdict_of("exact", "a", "a", HELPFUL)
    assert (on_a_scale.score, on_a_scale.label) == (1, None)


def test_a_schema_never_fetches_what_it_refers_to():
    with JudgeServer(lambda _: {}) as server:
        connections = []
        server.verify_request = lambda *request: connections.append(request)
        judge = {"name": "j", "kind": "json", "schema": {"$ref": f"{server.url}/schema.json"}}
        judging = run(judge, [Item("i", output="{}")])
    assert (judging.outcome.state, connections) == (RunState.STOPPED, [])
