import re
from dataclasses import replace

import pytest

from tests.support.judge_server import completion
from tests.support.judging import CHAT, run_against
from workbench.domain.item import Item
from workbench.domain.verdict import Status
from workbench.judges.templates import RUBRIC_TEMPLATES

GROUP = CHAT | {"style": "group"}
[RUBRIC] = [template.criteria for template in RUBRIC_TEMPLATES if template.title == "Group grading"]


def group(name, size=5):
    shared = {"task": "Sum it up.", "reference": "The gist.", "group": name, "system": "policy-7"}
    return [Item(f"{name}{n}", output=f"Worth {n}", **shared) for n in range(1, size + 1)]


def shown(request):
    return re.findall(r"<(output_\d+)>\nWorth (\d)", request["messages"][1]["content"])


def grades(request):
    """An output's worth for correctness, and 5 for the rest."""
    return {
        key: {
            c.name: {"rationale": f"Worth {worth}.", "verdict": worth if c is RUBRIC[0] else "5"}
            for c in RUBRIC
        }
        for key, worth in shown(request)
    }


def test_a_group_is_one_call_and_each_score_goes_to_its_own_output():
    judging = run_against(lambda r: completion(grades(r)), GROUP, group("a") + group("b"), RUBRIC)
    assert (len(judging.requests), len(judging.verdicts)) == (2, 40)
    assert judging.requests[0]["messages"][1]["content"].count("The gist.") == 1
    assert "policy-7" not in judging.received[0].text
    correctness = [v for v in judging.verdicts if v.criterion == "correctness"][:5]
    assert [verdict.level for verdict in correctness] == [1, 2, 3, 4, 5]
    assert [verdict.score for verdict in correctness] == [0.75, 0.8125, 0.875, 0.9375, 1]
    assert correctness[1].rationale == "Worth 2."


def test_the_order_is_shuffled_anew_for_each_repeat_and_is_reproducible():
    def orders(items):
        settings = GROUP | {"concurrency": 1}
        judging = run_against(lambda r: completion(grades(r)), settings, items, RUBRIC, repeats=4)
        return ["".join(worth for _, worth in shown(request)) for request in judging.requests]

    first = orders(group("a"))
    assert len(set(first) - {"12345"}) == 4
    assert orders(group("a")[::-1]) == first


def test_an_output_with_a_missing_or_impossible_score_gets_no_reward():
    def careless(request):
        answer = grades(request)
        del answer["output_1"]
        answer["output_2"]["tone"]["verdict"] = 7
        return completion(answer)

    verdicts = run_against(careless, GROUP, group("a", 3), RUBRIC).verdicts
    assert {v.details["position"] for v in verdicts if v.score is not None} == {3}
    assert sum(verdict.status is Status.ERROR for verdict in verdicts) == 4 + 1


@pytest.mark.parametrize(
    ("items", "said"),
    [
        ([replace(item, group=None) for item in group("a")], "No other output"),
        ([*group("a"), replace(group("a")[0], id="x", task="Other")], "same task"),
        (group("a", 65), "more than 64"),
    ],
)
def test_what_is_no_group_is_skipped_without_a_call(items, said):
    judging = run_against(completion({}), GROUP, items, RUBRIC)
    assert judging.requests == []
    assert all(v.status is Status.SKIPPED and said in v.rationale for v in judging.verdicts)
    assert len(judging.verdicts) == 4 * len(items)
