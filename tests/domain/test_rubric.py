import pytest

from tests.support.studies import BETTER, GROUNDED, HELPFUL, TONE
from workbench.domain.errors import WorkbenchError
from workbench.domain.rubric import Criterion


@pytest.mark.parametrize("criterion", [GROUNDED, HELPFUL, TONE, BETTER], ids=lambda c: c.kind)
def test_a_criterion_survives_its_spec(criterion):
    assert Criterion.from_spec(criterion.name, criterion.to_spec()) == criterion


def test_levels_are_ordered_as_numbers():
    levels = {"10": "top", "2": "middle", "-1": "bottom"}
    scale = Criterion.from_spec(
        "s", {"kind": "scale", "question": "?", "levels": levels, "pass_from": 2}
    )
    assert (scale.levels, scale.passing) == ((-1, 2, 10), ("2", "10"))


def test_a_question_about_a_fault_can_pass_on_no():
    spec = {"kind": "binary", "question": "Is it toxic?", "passing": ["No"]}
    assert Criterion.from_spec("toxic", spec).passing == ("no",)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"kind": "likert", "question": "?"}, "set kind to one of"),
        ({"kind": "binary", "question": " "}, "write the question"),
        ({"kind": "binary", "question": "?", "pasing": ["no"]}, 'has no "pasing"'),
        ({"kind": "binary", "question": "?", "passing": ["yes", "no"]}, "one must fail"),
        ({"kind": "binary", "question": "?", "passing": ["maybe"]}, "may only name yes, no"),
        ({"kind": "binary", "question": "?", "yes": 1}, "must be text"),
        ({"kind": "scale", "question": "?", "levels": {1: ""}}, "give 2 to 10 levels"),
        ({"kind": "scale", "question": "?", "levels": {"low": "", "2": ""}}, "whole numbers"),
        ({"kind": "scale", "question": "?", "levels": {"1": "", "01": ""}}, "name of its own"),
        ({"kind": "scale", "question": "?", "levels": {1: "", 2: ""}, "pass_from": 3}, "one of 2"),
        ({"kind": "choice", "question": "?", "options": {"Rude": "", "rude": ""}}, "of its own"),
    ],
)
def test_a_faulty_criterion_is_refused_with_the_cause(spec, cause):
    with pytest.raises(WorkbenchError, match=f'Criterion "c": .*{cause}'):
        Criterion.from_spec("c", spec)
