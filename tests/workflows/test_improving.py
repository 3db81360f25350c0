import pytest

from tests.support.databases import sqlite_alone
from tests.support.judge_server import JudgeServer
from tests.support.planted_rule import RULE, chat_settings, obeys_once_told, planted_study
from tests.support.studies import add_labels, add_verdicts, join
from workbench.analysis.caveats import Weakness
from workbench.analysis.thresholds.choice import recommend
from workbench.domain.errors import AccessDeniedError, ChangedMeanwhileError, WorkbenchError
from workbench.domain.improving import Critique
from workbench.domain.judge import JudgeVersion, pick_judge
from workbench.domain.label import Label
from workbench.domain.policy import Limits
from workbench.domain.run import Coverage
from workbench.domain.verdict import Verdict
from workbench.judges.kinds import parse_judge
from workbench.presentation.caveats import corrected_labels
from workbench.presentation.improving.versions import definition_diff
from workbench.presentation.report import to_json
from workbench.presentation.thresholds.caveats import choice_warnings
from workbench.workflows.evidence import judges_of_study, load_evidence, load_judged
from workbench.workflows.improving import review, versions
from workbench.workflows.judging.overview import remove_judge
from workbench.workflows.judging.run import run_judge
from workbench.workflows.reporting import load_judge_reports, load_report
from workbench.workflows.thresholds import load_analysis, save_policy
from workbench.workflows.thresholds.held_out import seal

COUNT = 24


def always_yes(access, name="judge", **options):
    said = [Verdict(f"i{n}", "grounded", label="yes", rationale="Fine.") for n in range(COUNT)]
    return add_verdicts(access, name, said, **options)


@pytest.fixture
def study(owner):
    access = planted_study(owner, COUNT)
    always_yes(access)
    return access


def reviewed(access):
    return review.load_review(access, None, "judge")


def test_a_review_has_reasons_notes_and_critiques_of_open_items_alone(study):
    before = reviewed(study)
    for key in before.mistakes:
        review.write_critique(study, before.judged, key, " Too lenient. ", seen="")
        review.pick_example(study, before.judged, key, wanted=True)
    seal(study, 0.5)
    found = reviewed(study)
    held_out = set(before.mistakes) - set(found.mistakes)
    assert held_out
    assert len(found.labelled) == COUNT // 2
    assert list(review.load_critiques(study, found.judged)) == found.mistakes
    lessons = review.load_lessons(study, found.judged, found.mistakes)
    assert {(each.label, each.verdicts[0].rationale, each.critique) for each in lessons} == {
        ("no", "Fine.", Critique("Too lenient.", is_example=True))
    }
    assert "It only guesses." in {o.note for each in lessons for o in each.opinions}
    with pytest.raises(WorkbenchError, match="open part"):
        review.correct_label(study, before.judged, held_out.pop(), "yes")


def test_a_critique_does_not_replace_one_that_its_writer_never_saw(study):
    found = reviewed(study)
    key = found.mistakes[0]
    review.write_critique(study, found.judged, key, "One.", seen="")
    with pytest.raises(ChangedMeanwhileError):
        review.write_critique(study, found.judged, key, "Two.", seen="")
    with pytest.raises(AccessDeniedError):
        review.write_critique(join(study, "ana"), found.judged, key, "Three.", seen="One.")


@pytest.mark.parametrize("was_settled", [False, True])
@sqlite_alone
def test_a_correction_is_not_blind_and_can_be_taken_back(study, was_settled):
    if was_settled:
        add_labels(study, [Label("i0", "grounded", "", "no", final=True)])
    before = reviewed(study)
    key = before.mistakes[0]
    for _ in range(2):
        review.correct_label(study, before.judged, key, "yes")
    with pytest.raises(ChangedMeanwhileError):
        review.correct_label(study, before.judged, key, "no")
    after = reviewed(study)
    assert after.mistakes == before.mistakes[1:]
    assert after.disagreements == before.mistakes
    assert after.uncorrected.items.loc[key, "human_label"] == "no"
    assert after.judged.evidence.labels.query("final")["blind"].tolist() == [False]
    review.correct_label(study, after.judged, key, None)
    undone = reviewed(study).judged
    assert undone.items["human_label"].equals(before.judged.items["human_label"])
    assert set(undone.evidence.labels["source"]) == {"import"}


def test_numbers_name_versions_and_outlast_a_removal(study):
    add_verdicts(study, "judge", [], version="broken")
    third = always_yes(study, version="third")
    remove_judge(study, "judge@2")
    assert load_judged(study, None, "judge@3").judge == third
    always_yes(study, "theirs", version="2")
    always_yes(study, "theirs", version="3")
    known = judges_of_study(study)
    assert pick_judge(known, "theirs@2").version == "2"
    for unknown in ("theirs@1", "judge@2"):
        with pytest.raises(WorkbenchError):
            pick_judge(known, unknown)


def test_going_back_changes_what_the_bare_name_means(study):
    always_yes(study, version="v2")
    versions.note_version(study, "judge@1", "The  first\ntry")
    versions.go_back_to(study, "judge@1")
    judge = load_judged(study, None, "judge").judge
    assert (judge.version, judge.number, judge.note) == ("v1", 1, "The first try")
    always_yes(study, version="v3")
    assert load_judged(study, None, "judge").judge.number == 3


def test_a_run_on_the_open_part_sends_no_held_out_item(sqlite_owner):
    access = planted_study(sqlite_owner, COUNT)
    seal(access, 0.5)
    with JudgeServer(obeys_once_told) as server:
        judge = parse_judge(chat_settings(server, instructions=RULE))
        run_judge(access, judge, versions.OPEN_PART)
        items = load_judged(access, None, "chat@1").items
        assert items["status"].eq("ok").tolist() == (~items["held_out"]).tolist()
        run_judge(access, versions.stored_judge(access, "chat@1"), Coverage())
    assert len(server.received) == COUNT


def test_reports_and_certificates_say_that_labels_were_corrected(sqlite_owner):
    access = planted_study(sqlite_owner, COUNT)
    always_yes(access)
    found = reviewed(access)
    review.correct_label(access, found.judged, found.mistakes[0], "yes")
    [part] = load_report(access).criteria
    assert [(c.code, c.n) for c in part.caveats if c.serious] == [(Weakness.CORRECTED, 1)]
    assert corrected_labels(1) in choice_warnings(part.judges["judge"].recommended)


def test_tuning_sees_the_open_part_while_the_report_and_the_policy_keep_theirs(sqlite_owner):
    access = planted_study(sqlite_owner, 160)
    seal(access, 0.5)
    items = load_evidence(access, None).items
    said = items["human_label"].where(items["held_out"], "yes")
    rows = zip(items["external_id"], said, strict=True)
    add_verdicts(access, "judge", [Verdict(i, "grounded", label=label) for i, label in rows])
    save_policy(access, recommend(load_analysis(access, None, "judge", Limits())).policy)
    tuning = load_judge_reports(access, load_evidence(access, None).open_part())["judge"]
    assert (tuning.agreement.n, tuning.agreement.exact.kappa.value) == (80, pytest.approx(0))
    assert tuning.saved.policy.accept.certified
    whole = to_json(load_report(access))["criteria"]["grounded"]
    assert (whole["sample"], whole["held_out"], whole["judges"]["judge"]["n"]) == (160, 80, 160)
    assert Weakness.BOTH_PARTS in {caveat["code"] for caveat in whole["caveats"]}


def test_a_diff_puts_no_setting_under_the_heading_of_a_table():
    old = JudgeVersion(1, "chat", "a", {"style": "rubric"})
    new = JudgeVersion(2, "chat", "b", {"guidelines": {"grounded": [RULE]}, "style": "rubric"})
    assert definition_diff(old, new).splitlines()[:2] == [' style = "rubric"', "+[guidelines]"]
