import pytest

from tests.support.studies import HELPFUL, import_items, make_study, numbered_items
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.run import Coverage
from workbench.judges.kinds import parse_judge
from workbench.workflows.evidence import load_evidence
from workbench.workflows.grouping import group_by_prompt, repeats_prompts
from workbench.workflows.judging.trial import forecast
from workbench.workflows.thresholds.held_out import seal

ANSWERS = [
    Item(f"i{n}", task="Sum it up.", context=f"Text {n // 3}.", output="…") for n in range(6)
]


def test_outputs_for_one_task_and_context_become_a_group_that_later_ones_join(owner):
    study = make_study(owner, study_items=[*ANSWERS, Item("own", output="…", group="kept")])
    assert repeats_prompts(study)
    assert group_by_prompt(study) == 2
    assert not repeats_prompts(study)
    import_items(study, [*ANSWERS, Item("late", task="Sum it up.", context="Text 0.", output="…")])
    group_by_prompt(study)
    items = load_evidence(study, None).items
    assert items["cluster"].tolist() == [0, 0, 0, 1, 1, 1, 2, 0]
    assert items["group"].iloc[6] == "kept"


def test_distinct_prompts_bring_no_warning(owner):
    assert not repeats_prompts(make_study(owner, study_items=numbered_items(5)))


def test_grouping_cannot_put_a_prompt_on_both_sides_of_a_seal(owner):
    study = make_study(owner, study_items=ANSWERS)
    seal(study, 0.5)
    with pytest.raises(WorkbenchError, match="Open it first"):
        group_by_prompt(study)


def test_group_grading_says_that_it_needs_groups(sqlite_owner):
    study = make_study(sqlite_owner, (HELPFUL,), ANSWERS)
    judge = parse_judge({"name": "grader", "kind": "chat", "style": "group", "model": "any"})
    with pytest.raises(WorkbenchError, match="--group-by-prompt"):
        forecast(study, judge, Coverage())
    group_by_prompt(study)
    assert forecast(study, judge, Coverage()).calls == 2
