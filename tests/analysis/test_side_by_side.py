"""Which judge is swayed least, and which grader orders outputs best."""

import numpy as np
import pytest
from scipy import stats

from tests.support.planted_bias import graded_prompts, judged_from
from tests.support.studies import BETTER, GROUNDED, HELPFUL
from workbench.analysis.bias.finding import BiasCheck
from workbench.analysis.bias.least_biased import least_biased
from workbench.analysis.groups.best_grader import best_grader
from workbench.analysis.groups.grades import grade
from workbench.analysis.judge_report import JudgeReport
from workbench.presentation.best_grader import best_grader_headline, best_grader_table
from workbench.presentation.bias import explain
from workbench.presentation.least_biased import least_biased_headline, least_biased_table
from workbench.presentation.tabulate import as_numbers
from workbench.workflows.reporting import load_least_biased, load_slice_choices

HUMAN, SKILLED, PROMPTS = graded_prompts(np.random.default_rng(0), 80, skill=1)
BLIND = graded_prompts(np.random.default_rng(0), 80, skill=0)[1]


def graded(scores, criterion=HELPFUL, human=HUMAN):
    labels = np.asarray(human).astype(str)
    return grade([judged_from(criterion, labels, {"score": scores}, group=PROMPTS.astype(str))])


def test_a_judge_that_flips_both_ways_is_not_called_the_least_biased(dataset):
    access = dataset("llmbar")
    found = load_least_biased(access, "better")
    by_name = {standing.judge: standing for standing in found.standings}
    assert min(by_name, key=lambda name: abs(by_name[name].effects[BiasCheck.POSITION].value)) == (
        "palm2/metrics_reference"
    )
    assert least_biased_headline(found) == (
        "Of 15 judges, gpt-4/vanilla is swayed the least, and has no clear lean, though one of "
        "up to 14 points is not ruled out. Close behind, with intervals that overlap its own: "
        "gpt-4/metrics_reference and gpt-4/cot."
    )
    first = least_biased_table(found).frame.iloc[0]
    assert first["Swayed most by"] == "Order: 7% change"
    assert first["Changes with order"] == "7% (5% to 10%)"
    assert first["Leans on"] == "Maybe position and length"

    [natural] = [each for each in load_slice_choices(access) if "natural" in each[1].lower()]
    standings = load_least_biased(access, "better", natural).standings
    same = next(s.position_consistency for s in standings if s.judge == "gpt-4/vanilla")
    assert (same.n, same.value) == (100, pytest.approx(0.95))
    assert load_least_biased(access, "better", ("subset", "one that no open item has")) is None


def test_graders_are_compared_group_by_group():
    graders = {"blind": graded(BLIND), "skilled": graded(SKILLED)}
    found = best_grader(graders)
    assert found.standings[0].judge == "skilled" and found.standings[1].is_clearly_behind
    gaps = graders["blind"].groups["concordance"] - graders["skilled"].groups["concordance"]
    plain = stats.ttest_1samp(gaps.dropna(), 0).confidence_interval()
    gap = found.standings[1].concordance_difference
    assert gap.value == pytest.approx(gaps.mean())
    assert plain.low - 0.02 < gap.low < plain.low < plain.high < gap.high < plain.high + 0.02


def test_a_grader_that_reverses_the_order_is_called_worse_than_chance():
    backwards = graded(-SKILLED)
    found = best_grader({"skilled": graded(SKILLED), "backwards": backwards})
    assert best_grader_headline(found).endswith("Worse than chance: backwards.")
    assert backwards.reward.is_worse_than_chance


def test_equal_graders_are_not_told_apart():
    found = best_grader({"one": graded(SKILLED), "other": graded(SKILLED)})
    assert not found.standings[1].is_clearly_behind


def test_a_grader_that_skips_half_the_groups_does_not_lead():
    perfect = np.where(PROMPTS % 2, HUMAN, np.nan)
    found = best_grader({"numbers": graded(perfect), "skilled": graded(SKILLED)})
    assert [standing.judge for standing in found.standings] == ["skilled", "numbers"]
    assert best_grader_headline(found).endswith(
        "numbers skips 40 of 80 groups, and scores 100% on the rest."
    )


def test_a_grader_with_no_group_to_compare_is_named():
    one_score = np.where(np.arange(len(HUMAN)) == 0, 1, np.nan)
    found = best_grader({"a": graded(SKILLED), "b": graded(BLIND), "broken": graded(one_score)})
    assert f"Left out: broken. It scored 1 of {len(HUMAN)} outputs" in best_grader_table(found).note


def test_graders_of_other_criteria_are_left_out_and_named():
    other = graded(SKILLED, GROUNDED, np.where(HUMAN > 3, "yes", "no"))
    assert best_grader({"skilled": graded(SKILLED), "other": other}) is None
    found = best_grader({"skilled": graded(SKILLED), "blind": graded(BLIND), "other": other})
    table = best_grader_table(found)
    assert "they grade other criteria: other." in table.note
    released_heading = as_numbers(table.cells, table.name).columns[0]
    assert (table.frame.columns[0], released_heading) == ("Judge", "Grader")


def test_a_grader_at_chance_never_leads_one_that_skips_a_few_groups():
    sharp, guessing = graded(np.where(PROMPTS < 8, np.nan, HUMAN)), graded(BLIND)
    assert (sharp.reward.skips_many_groups, guessing.reward.beats_chance) == (True, False)
    found = best_grader({"guessing": guessing, "sharp": sharp})
    assert best_grader_headline(found).startswith("sharp orders")
    assert "sharp skips 8 of 80 groups" in best_grader_headline(found)
    none = best_grader({"guessing": guessing, "backwards": graded(-SKILLED)})
    assert best_grader_headline(none).startswith("No judge is shown")


def test_a_narrow_lean_among_several_judges_is_only_suspected():
    def flipping(to_first, to_second, n=400):
        moved = [("a", "b")] * to_first + [("b", "a")] * to_second
        ab, ba = zip(*moved, *[("a", "a")] * (n - len(moved)), strict=True)
        said = {"item_id": [*range(n)] * 2, "order": ["ab"] * n + ["ba"] * n, "label": ab + ba}
        return JudgeReport(judged_from(BETTER, ["a"] * n, said))

    judges = {"clean": flipping(17, 32), "first": flipping(150, 10), "second": flipping(5, 120)}
    clean, *others = least_biased(judges).standings
    assert (clean.judge, clean.found, clean.suspected) == ("clean", [], ["position"])
    assert all(standing.found for standing in others)
    assert explain(judges["clean"], BiasCheck.POSITION).sentence.endswith("That is borderline.")
