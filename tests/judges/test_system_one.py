import json
from dataclasses import replace

import pytest

from tests.support.judge_server import MODEL, JudgeServer, Reply, system_one
from tests.support.judging import SYSTEM_ONE, run_against
from tests.support.studies import BETTER, GROUNDED, HELPFUL, TONE, numbered_items
from workbench.domain.item import Item
from workbench.domain.rubric import Criterion
from workbench.domain.run import RunState
from workbench.domain.verdict import Status
from workbench.judges.kinds import parse_judge

JEVMODEL = SYSTEM_ONE | {"host": "jevmodel"}
PAIR = Item("p", task="Pick.", output_a="good", output_b="bad", system_a="gpt", system_b="llama")


def enveloped(request):
    return {"code": 0, "message": "ok", "data": system_one()(request).body}


def many_criteria(count, question="Fine?"):
    spec = {"kind": "binary", "question": question}
    return [Criterion.from_spec(f"c{n}", spec) for n in range(count)]


def test_the_default_is_jev_through_openrouter(monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "a-made-up-key")
    judge = parse_judge(SYSTEM_ONE)
    assert judge.model == "typesafe/jev-1.13"
    assert judge.endpoint().url == "https://openrouter.ai/api/v1/systemone"


def test_each_kind_of_criterion_becomes_its_question_in_one_request():
    settings = SYSTEM_ONE | {"model": "jev-latest"}
    judging = run_against(system_one(), settings, rubric=[GROUNDED, HELPFUL, TONE])
    [request] = judging.requests
    assert judging.received[0].path == "/v1/systemone"
    assert request["model"] == "jev-latest"
    assert request["state"] == {"task": "Question 0?", "context": "Fact 0.", "output": "Answer 0."}
    assert [(q["type"], q["criteria"]) for q in request["questions"].values()] == [
        ("noul", {"true": "All of it is backed.", "false": "Some of it is not."}),
        ("score", ["Astray", "Little", "Part", "Nearly", "All the way"]),
        ("choice", TONE.answers),
    ]
    grounded, helpful, tone = judging.verdicts
    assert (grounded.label, grounded.probability, grounded.model) == ("yes", 0.9, MODEL)
    assert (helpful.level, helpful.probability) == pytest.approx((4.6, 0.9))
    assert helpful.details["probabilities"]["1"] == pytest.approx(0.1)
    assert (tone.label, tone.probability) == ("polite", 1.0)


def test_the_official_sdk_accepts_our_requests_and_the_scripted_replies():
    from typesafe_sdk import TypeSafeClient

    [request] = run_against(system_one(), SYSTEM_ONE, rubric=[GROUNDED, HELPFUL, TONE]).requests
    with (
        JudgeServer(system_one()) as server,
        TypeSafeClient(api_key="a-made-up-key", base_url=server.url) as client,
    ):
        reply = client.system_one(request["state"], request["questions"], model=MODEL)
    assert server.received[0].body == request | {"model": MODEL}
    assert reply.answers["grounded"].noul == 0.9
    assert reply.answers["helpful"].score == pytest.approx(3.6)
    assert reply.answers["tone"].choice == "polite"


def test_a_score_lands_on_a_scale_with_gaps_and_invents_no_probability():
    spec = {"kind": "scale", "question": "?", "levels": {0: "", 5: "", 10: ""}, "pass_from": 10}
    reply = {"answers": {"stars": {"type": "score", "score": 1.5}}}
    verdict = run_against(reply, SYSTEM_ONE, rubric=[Criterion.from_spec("stars", spec)]).verdict
    assert (verdict.level, verdict.probability) == (7.5, None)


@pytest.mark.parametrize(
    ("criterion", "answer", "status"),
    [
        (GROUNDED, {"type": "noul", "noul": 1.7}, Status.ERROR),
        (GROUNDED, {"type": "noul", "noul": -0.1}, Status.ERROR),
        (GROUNDED, {"type": "noul", "noul": float("nan")}, Status.ERROR),
        (GROUNDED, {"type": "noul", "noul": True}, Status.ERROR),
        (GROUNDED, {"type": "noul", "noul": "0.9"}, Status.ERROR),
        (GROUNDED, {"type": "score", "score": 1}, Status.ERROR),
        (GROUNDED, {"type": "refusal"}, Status.REFUSED),
        (GROUNDED, None, Status.ERROR),
        (HELPFUL, {"type": "score", "score": 5}, Status.ERROR),
        (HELPFUL, {"type": "score", "score": 1, "probabilities": {"0": 0.2}}, Status.ERROR),
        (HELPFUL, {"type": "score", "score": 4, "probabilities": {"5": 1}}, Status.ERROR),
        (TONE, {"type": "choice", "choice": "angry"}, Status.ERROR),
        (TONE, {"type": "choice", "choice": ["polite"]}, Status.ERROR),
    ],
)
def test_a_bad_answer_is_a_failure_and_leaves_the_others_standing(criterion, answer, status):
    answers = {"c0": {"type": "noul", "noul": 0.2}} | ({criterion.name: answer} if answer else {})
    rubric = [criterion, *many_criteria(1)]
    bad, good = run_against({"answers": answers}, SYSTEM_ONE, rubric=rubric).verdicts
    assert (bad.status, bad.label, bad.probability, bad.level) == (status, None, None, None)
    assert bad.rationale
    assert (good.label, good.probability) == ("no", 0.2)


def test_a_pair_runs_in_both_orders_and_verdicts_name_its_own_outputs():
    script = system_one(lambda state, _: 0.8 if state["output_a"] == "good" else 0.3)
    judging = run_against(script, SYSTEM_ONE, [PAIR, *numbered_items(1)], [BETTER])
    assert [request["state"]["output_a"] for request in judging.requests] == ["good", "bad"]
    assert [(v.order, v.label) for v in judging.verdicts] == [("ab", "a"), ("ba", "a")]
    assert [v.probability for v in judging.verdicts] == pytest.approx([0.8, 0.7])


def test_the_judge_sees_no_system_and_only_the_shown_metadata():
    output = [{"role": "assistant", "content": "Hi", "model": "secret-bot"}]
    metadata = {"language": "pt", "gold": "secret-label"}
    item = Item("secret-id", output=output, system="secret-bot", metadata=metadata)
    judging = run_against(system_one(), SYSTEM_ONE, [item], shown_metadata=["language"])
    assert judging.requests[0]["state"] == {"output": "assistant: Hi", "metadata.language": "pt"}
    assert "secret" not in judging.received[0].text


def test_the_reference_is_shown_unless_the_lead_hides_it():
    items = [Item("i", output="Rome", reference=["Rome", "Roma"])]
    shown = run_against(system_one(), SYSTEM_ONE, items)
    hidden = run_against(system_one(), SYSTEM_ONE | {"show_reference": False}, items)
    assert shown.requests[0]["state"]["reference"] == ["Rome", "Roma"]
    assert "reference" not in hidden.requests[0]["state"]


def test_jevmodel_gets_no_model_and_at_most_eight_questions_a_request():
    judging = run_against(enveloped, JEVMODEL, rubric=many_criteria(19))
    assert [len(request["questions"]) for request in judging.requests] == [8, 8, 3]
    assert "model" not in judging.requests[0]
    assert judging.requests[0]["questions"]["c0"]["criteria"] == {"true": "Yes", "false": "No"}
    assert [verdict.label for verdict in judging.verdicts] == ["yes"] * 19


def test_questions_are_split_to_keep_the_whole_request_within_its_limit():
    item = Item("i", output="é" * 5_000)
    judging = run_against(enveloped, JEVMODEL, [item], many_criteria(5, "Long? " * 200))
    assert [len(request["questions"]) for request in judging.requests] == [2, 2, 1]
    assert max(len(request.text) for request in judging.received) <= 8_000


def test_a_resumed_item_is_asked_only_its_missing_questions():
    saved = {("i0", "grounded", None, 0)}
    judging = run_against(system_one(), SYSTEM_ONE, rubric=[GROUNDED, TONE], saved=saved)
    assert [list(request["questions"]) for request in judging.requests] == [["tone"]]


def test_an_over_long_item_is_skipped_without_a_call_unless_excerpts_are_allowed():
    item = replace(numbered_items(1)[0], context="START " + "word " * 4_000 + "END")
    skipped = run_against(enveloped, JEVMODEL, [item])
    assert (skipped.verdict.status, skipped.requests) == (Status.SKIPPED, [])
    assert "size limit" in skipped.verdict.rationale

    cut = run_against(enveloped, JEVMODEL | {"excerpts": True}, [item])
    state, lost = cut.requests[0]["state"], cut.verdict.details["cut"]["context"]
    assert 7_990 <= len(cut.received[0].text) <= 8_000
    start, end = state["context"].split(f"\n[… {lost} characters left out …]\n")
    assert item.context.startswith(start) and item.context.endswith(end)
    assert len(start) + lost + len(end) == len(item.context)
    assert state["output"] == item.output
    assert "excerpts" in cut.verdict.rationale and "excerpts" in cut.outcome.notes[0]


@pytest.mark.parametrize(
    "reply", [Reply({"code": -1, "message": "upstream"}, 502), {"code": -1, "message": "upstream"}]
)
def test_jevmodel_is_never_retried(reply):
    judging = run_against(reply, JEVMODEL)
    assert (len(judging.requests), judging.verdict.status) == (1, Status.ERROR)
    assert "upstream" in judging.verdict.rationale


def test_jevmodels_daily_quota_stops_the_run():
    judging = run_against(Reply({"code": -1, "message": "Daily"}, 429), JEVMODEL, numbered_items(5))
    assert (len(judging.requests), judging.outcome.state) == (1, RunState.STOPPED)
    assert "quota" in judging.outcome.message


@pytest.mark.parametrize(
    ("settings", "usage", "cost"),
    [
        ({"host": "openrouter"}, {"cost": 0.002}, 0.004),
        ({"host": "typesafe"}, {}, 600 * 0.042 / 1e6),
        ({"input_price": 1, "output_price": 10}, {}, 0.001),
        ({}, {}, None),
    ],
)
def test_cost_is_stated_or_priced_and_otherwise_unknown(settings, usage, cost):
    used = run_against(system_one(**usage), SYSTEM_ONE | settings, numbered_items(2)).outcome.usage
    assert (used.calls, used.input_tokens, used.output_tokens) == (2, 600, 40)
    assert used.cost == pytest.approx(cost)
    assert used.latency > 0


def test_the_lead_is_told_when_the_model_changes_during_a_run():
    def script(request):
        return system_one(model=json.dumps(request["state"]["output"]))(request)

    [note] = run_against(script, SYSTEM_ONE, numbered_items(2)).outcome.notes
    assert "More than one model" in note
