"""A fitted judge whose inputs fail."""

from scipy.special import expit

from tests.support.calibrated import save_thresholds
from tests.support.fitted import cheap_and_dear, label, traffic
from tests.support.judge_server import Reply
from tests.support.studies import make_study
from tests.support.triage import decisions
from workbench.domain.fit import fit_in
from workbench.workflows.jobs import run_job
from workbench.workflows.judging.fitting import fit_judge
from workbench.workflows.triage.deciding import triager_for
from workbench.workflows.triage.running import triage_job


def test_a_later_input_that_fails_on_its_only_output_sends_that_to_review(sqlite_owner):
    items, good, _ = traffic(60)
    new = traffic(3, prefix="new")[0]
    beliefs = {i.output: 0.9 if g else 0.1 for i, g in zip(items, good, strict=True)}
    beliefs |= {i.output: p for i, p in zip(new, (0.9999, 0.5, 0.0001), strict=True)}
    study = make_study(sqlite_owner, study_items=items)
    label(study, items, good)
    with cheap_and_dear(study, beliefs) as (_, dear):
        fitted = fit_judge(study, "grounded", ["cheap", "dear"])
        save_thresholds(study, fitted.name, 0.5, 0.5)
        dear.script = lambda _: Reply({"error": "No."}, 400)
        beliefs[new[1].output] = undecided_for(fitted)
        job = triage_job(study, triager_for(study, fitted.name), "new", new)
        batch = run_job(study, *job, lambda *_: None)
    assert len(dear.received) == 1
    assert decisions(study, batch, "decision") == [("accept",), ("review",), ("reject",)]


def undecided_for(fitted):
    """The first input's probability at which the second alone decides."""
    intercept, slope, _ = fit_in(fitted.definition, "grounded").mean_model
    return float(expit(-intercept / slope))
