import json
from collections import Counter

import numpy as np
import pytest

from tests.support.planted_bias import judged_from, pairs, single_outputs, yes_no
from tests.support.studies import BETTER, GROUNDED, HELPFUL, add_labels, add_verdicts, make_study
from workbench.analysis.bias.checks import check_bias, lengths_of
from workbench.analysis.bias.finding import BiasCheck, Unchecked
from workbench.analysis.judge_report import JudgeReport
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.provenance import Provenance
from workbench.domain.verdict import Verdict
from workbench.presentation.bias import BIAS, bias_headline, bias_warnings, explain
from workbench.workflows.bias import describe_judge, load_provenance
from workbench.workflows.evidence import load_evidence
from workbench.workflows.reporting import load_judge_reports

LONG = np.arange(80) % 2 == 1
LENGTHS = lengths_of({n: (500 if long else 20, 0) for n, long in enumerate(LONG)})


def stored_report(access, judge):
    return load_judge_reports(access, load_evidence(access, None), [judge], True)[judge]


@pytest.mark.parametrize(
    ("study", "planted", "biased"),
    [
        (single_outputs, {"truly_better": 0.8}, set()),
        (single_outputs, {"truly_better": 0.8, "noisy_people": True}, set()),
        (single_outputs, {"length": 0.8}, {"verbosity"}),
        (single_outputs, {"own": 0.8}, {"self_preference"}),
        (pairs, {"first": 0.25, "truly_better": 0.8}, {"position"}),
        (pairs, {"length": 0.8, "own": 0.8}, {"verbosity", "self_preference"}),
    ],
)
def test_each_check_finds_a_planted_bias_and_stays_quiet_without_one(study, planted, biased):
    rng = np.random.default_rng(0)
    runs = [study(rng, 400, **planted).findings for _ in range(12)]
    for check in runs[0]:
        found = sum(run[check].found for run in runs)
        assert found >= 10 if check in biased else found <= 2, check


def test_llmbar_shows_the_known_lean_of_one_judge_and_not_of_the_other(dataset):
    access = dataset("llmbar")
    steady = stored_report(access, "gpt-4/vanilla").bias.findings["position"]
    assert (steady.found, steady.effect.value) == (False, pytest.approx((20 - 10) / 419))
    assert round(steady.grounds.consistency.value, 2) == 0.93
    swayed = stored_report(access, "chatgpt/vanilla")
    assert bias_headline(swayed).startswith("The judge leans toward the output shown first.")
    assert swayed.bias.findings["position"].effect.value == pytest.approx((133 - 10) / 419)
    assert json.loads(json.dumps(BIAS.json(swayed), allow_nan=False))["bias"]["position"][
        "examples"
    ]


@pytest.mark.parametrize(
    ("criterion", "human", "verdicts", "effect"),
    [
        (GROUNDED, ["no"] * 80, {"label": yes_no(LONG)}, 1),
        (GROUNDED, ["yes"] * 80, {"label": yes_no(~LONG)}, -1),
        (HELPFUL, ["3"] * 80, {"level": 3.0 + LONG}, 0.25),
        (GROUNDED, ["yes"] * 80, {"score": 70.0 * LONG}, 0.5),
    ],
    ids=["passes longer", "fails longer", "a level more", "a higher score"],
)
def test_the_effect_of_length_in_each_unit(criterion, human, verdicts, effect):
    report = JudgeReport(judged_from(criterion, human, verdicts), lengths=LENGTHS)
    finding, said = report.bias.findings["verbosity"], explain(report, BiasCheck.VERBOSITY)
    assert (finding.found, finding.effect.value) == (True, pytest.approx(effect))
    assert ("marks down" in said.sentence) is (effect < 0)
    assert f" them {abs(effect) * 100:.0f} p" in said.sentence


def test_examples_are_the_items_that_show_it_and_never_held_out():
    judged = judged_from(
        GROUNDED, ["no"] * 80, {"label": yes_no(LONG)}, held_out=np.arange(80) < 70
    )
    assert check_bias(judged, LENGTHS, Provenance()).findings["verbosity"].examples == [
        "i71",
        "i73",
        "i75",
        "i77",
        "i79",
    ]


@pytest.mark.parametrize(
    "judged",
    [
        judged_from(GROUNDED, [None] * 80, {"label": yes_no(LONG)}),
        judged_from(GROUNDED, ["yes"] * 80, {"status": ["error"] * 80}),
        judged_from(BETTER, ["a"] * 5, {"label": ["a"] * 5}),
    ],
    ids=["no labels", "no verdicts", "few pairs in one order"],
)
def test_without_evidence_each_check_says_why(judged):
    report = JudgeReport(judged, lengths=LENGTHS)
    assert bias_headline(report) == "No bias check can be made yet."
    assert all(isinstance(finding.grounds, Unchecked) for finding in report.bias.findings.values())
    assert all(explain(report, check).sentence for check in report.bias.findings)


def test_the_lead_says_which_model_a_recorded_judge_is(owner):
    outputs = [Item(f"i{n}", output=["Olá"], system=f"bot-{n % 2}") for n in range(40)]
    access = make_study(owner, study_items=outputs)
    add_labels(access, [Label(item.id, "grounded", "ana", "no") for item in outputs])
    said = [Verdict(f"i{n}", "grounded", label="yes" if n % 2 else "no") for n in range(40)]
    add_verdicts(access, "recorded", said)
    unknown = stored_report(access, "recorded")
    assert unknown.bias.findings["self_preference"].grounds is Unchecked.NONE_OWN
    assert list(bias_warnings(unknown)) == []

    describe_judge(access, "recorded", Provenance("other"))
    describe_judge(access, "recorded@v1", Provenance(" Bot 1 ", training_grader=True))
    known = stored_report(access, "recorded")
    assert load_provenance(access, "recorded") == Provenance("Bot 1", False, True)
    assert bias_headline(known) == "The judge favours its own model's outputs more than people do."
    wrote, trained = bias_warnings(known)
    assert "wrote 20 of the 40 outputs" in wrote
    assert "trained on this judge" in trained


@pytest.mark.parametrize(
    ("columns", "provenance"),
    [({"system": "own-model"}, Provenance()), ({}, Provenance(wrote_outputs=True))],
)
def test_a_judge_that_wrote_every_output_is_warned_of_though_nothing_compares(columns, provenance):
    judged = judged_from(GROUNDED, ["yes"] * 80, {"label": yes_no(LONG)}, **columns)
    report = JudgeReport(judged, lengths=LENGTHS, provenance=provenance)
    assert report.bias.findings["self_preference"].effect.value is None
    assert "own model wrote" in next(bias_warnings(report))


@pytest.mark.parametrize("pairwise", [False, True])
def test_a_bias_on_length_is_not_taken_for_self_preference(pairwise):
    rng, n, found = np.random.default_rng(0), 600, Counter()
    for _ in range(10):
        own, quality = rng.choice([-1, 1], n), rng.standard_normal(n)
        log_length = 0.4 * own + 0.5 * rng.standard_normal(n)
        seen = quality + 1.2 * log_length + 0.5 * rng.standard_normal(n)
        first, second = (np.where(side * own > 0, "own-model", "other") for side in (1, -1))
        human, said = (
            np.where(x > 0, *("ab" if pairwise else ("yes", "no"))) for x in (quality, seen)
        )
        systems = {"system_a": first, "system_b": second} if pairwise else {"system": first}
        judged = judged_from(BETTER if pairwise else GROUNDED, human, {"label": said}, **systems)
        lengths = lengths_of(
            {key: (int(300 * np.exp(each)), 300) for key, each in enumerate(log_length)}
        )
        findings = check_bias(judged, lengths, Provenance()).findings
        assert findings["self_preference"].effect.value is not None
        found.update(check for check, finding in findings.items() if finding.found)
    assert found["verbosity"] == 10
    assert found["self_preference"] <= 1
