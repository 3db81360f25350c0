"""Triage by a fitted judge asks only for answers that can change a decision."""

import csv
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from tests.support.calibrated import save_thresholds
from tests.support.fitted import cheap_and_dear, judged_study, label, traffic
from tests.support.fitted_simulations import NQ301_JUDGES
from tests.support.needs import shared_path
from tests.support.studies import BETTER, GROUNDED, HELPFUL, make_study
from tests.support.triage import decisions
from workbench.analysis.triage.drift import Drift
from workbench.analysis.triage.warnings import MissingVerdicts
from workbench.domain.answer import Basis
from workbench.domain.decision import Reason, apply_policy
from workbench.domain.fit import Feature, Fit
from workbench.domain.item import Item
from workbench.domain.judge import JudgeVersion
from workbench.domain.policy import Limits, Policy, Side, Zone
from workbench.domain.verdict import Status, Verdict
from workbench.judges.kinds import parse_judge
from workbench.workflows.fresh_verdicts import FreshJudging
from workbench.workflows.jobs import run_job
from workbench.workflows.judging.fitting import fit_judge
from workbench.workflows.reporting import load_report
from workbench.workflows.thresholds import load_analysis
from workbench.workflows.triage import batches
from workbench.workflows.triage.cheapest_first import (
    InputRecord,
    ask_while_it_matters,
    cheapest_first,
)
from workbench.workflows.triage.deciding import triager_for
from workbench.workflows.triage.evidence import load_batch
from workbench.workflows.triage.results import batch_result
from workbench.workflows.triage.running import triage_job

TOXIC = replace(GROUNDED, name="toxic", passing=("no",))


def random_answer(rng, criterion, basis):
    if basis is Basis.PROBABILITY:
        return {"probability": float(rng.choice([0, 1, *rng.random(4)]))}
    if basis is Basis.SCORE:
        return {"score": float(rng.standard_cauchy())}
    if basis is Basis.LEVEL:
        return {"level": float(rng.choice([1, 5, rng.uniform(1, 5)]))}
    return {"label": str(rng.choice(criterion.labels))}


def random_panel(rng, rubric, items, fallible):
    """A judge with any coefficients, policies with any thresholds, and all that its inputs say."""
    said, fits, policies = {f"{name}@v1": [] for name in "abc"}, {}, {}
    for criterion in rubric:
        offered = [Basis.PROBABILITY, Basis.LABEL, *[Basis.SCORE] * (criterion is not BETTER)]
        bases = [Basis(b) for b in rng.choice(offered + [Basis.LEVEL] * bool(criterion.levels), 3)]
        models = rng.normal(size=(5, 4)) * 0.1 + rng.normal(size=4)
        models[:, 0] *= criterion is not BETTER
        about = {"criterion": criterion.name, "spec": criterion.to_spec()}
        features = [Feature(judge=n, basis=b, **about) for n, b in zip("abc", bases, strict=True)]
        fits[criterion.name] = Fit(
            fingerprint="",
            labels=0,
            features=features,
            models=models.tolist(),
            ties=[],
            seen=[""] * 5,
        )
        accept, reject = (Side(t, True, 0.1, 0, 0) for t in rng.choice([None, *rng.random(3)], 2))
        reject = replace(reject, threshold=None) if criterion is BETTER else reject
        policies[criterion.name] = Policy(
            criterion.name,
            "",
            "panel",
            "",
            Basis.PROBABILITY,
            0.95,
            accept,
            reject,
            False,
            False,
            0,
        )
        for source, basis in zip(said, bases, strict=True):
            for item in items:
                fails = source in fallible and rng.random() < 0.1
                answer = (
                    {"status": Status.REFUSED} if fails else random_answer(rng, criterion, basis)
                )
                said[source].append(Verdict(item.id, criterion.name, **answer))
    settings = {"name": "panel", "kind": "fitted", "inputs": list(said), "fits": fits}
    return parse_judge(settings), policies, said


@pytest.mark.parametrize(
    "rubric", [[GROUNDED], [TOXIC, HELPFUL], [BETTER]], ids=["one", "two", "pair"]
)
def test_stopping_early_decides_as_asking_everything_does(rubric, monkeypatch):
    rng, stopped = np.random.default_rng(0), Counter()
    pair = {"output_a": "", "output_b": ""} if rubric == [BETTER] else {}
    items = [Item(f"i{n}", **pair) for n in range(30)]
    known = [JudgeVersion(0, name, "v1", None) for name in "abc"]
    fresh = FreshJudging(items, rubric, (), known, lambda *_: None)

    def answer(asking, source, _needed):
        asked = {item.id for item in asking.items}
        return [verdict for verdict in said[source] if verdict.item_id in asked]

    monkeypatch.setattr(FreshJudging, "ask_input", answer)
    for _ in range(25):
        fallible = {f"{name}@v1" for name in "abc" if rng.random() < 0.3}
        judge, policies, said = random_panel(rng, rubric, items, fallible)
        order = [
            InputRecord(str(name), None, name in fallible) for name in rng.permutation([*said])
        ]
        runs = fresh.ask(judge), ask_while_it_matters(fresh, judge, policies, order)
        for item in items:
            for criterion in rubric:
                own = ([v for v in run if v.slot[:2] == (item.id, criterion.name)] for run in runs)
                full, early = (apply_policy(policies[criterion.name], criterion, v) for v in own)
                assert early.zone is full.zone
                if early.reason is Reason.SETTLED and full.pass_value is not None:
                    assert early.span[0] <= full.pass_value <= early.span[1]
                    assert early.label == full.label or (early.label is None and not pair)
                    stopped[early.zone] += 1
    assert min(stopped[zone] for zone in Zone if not pair or zone is not Zone.REJECT) > 10


def test_inputs_are_asked_from_the_cheapest_up_and_as_listed_where_that_is_unknown():
    costs = {"a": None, "b": 9.0, "c": None, "d": 2.0, "e": 0.0}
    order = cheapest_first([InputRecord(name, cost, False) for name, cost in costs.items()])
    assert [each.reference for each in order] == list("eadcb")


def test_the_dear_model_is_called_only_where_it_matters(sqlite_owner):
    items, good, said = traffic(200)
    new, _, more = traffic(100, seed=1, prefix="new")
    outputs = {item.id: item.output for item in items + new}
    beliefs = {outputs[v.item_id]: v.probability for v in said["sure"] + more["sure"]}
    study = make_study(sqlite_owner, study_items=items)
    label(study, items, good)
    with cheap_and_dear(study, beliefs) as (cheap, dear):
        fitted = fit_judge(study, "grounded", ["dear", "cheap"])
        save_thresholds(study, fitted.name, 0.8, 0.2)

        def triage():
            job = triage_job(study, triager_for(study, fitted.name), "new", new)
            batch = run_job(study, *job, lambda *_: None)
            return batch, (len(cheap.received), len(dear.received))

        batch, calls = triage()
        assert triage() == (batch, calls)
        # Other thresholds reopen some outputs, and only those are paid for.
        save_thresholds(study, fitted.name, 0.65, 0.35)
        other, more_calls = triage()
        asked = [request.text for request in dear.received]
    assert other != batch and more_calls[0] == 100
    assert calls[1] < len(asked) == len(set(asked))
    result = batch_result(study, batch)
    assert calls[0] == 100 and 0 < calls[1] < 50
    assert list(result.saving.spared.values()) == [0, 100 - calls[1]]
    assert (result.saving.cost, result.saving.full_cost) == pytest.approx((1 + calls[1] / 10, 11))
    assert {decision for (decision,) in decisions(study, batch, "decision")} == set(Zone)
    assert not any(isinstance(each, Drift | MissingVerdicts) for each in result.warnings)


def test_drift_is_still_found_among_outputs_that_were_settled_early(sqlite_owner):
    study, _, _ = judged_study(sqlite_owner, 200)
    fitted = fit_judge(study, "grounded", ["sure", "voter"])
    save_thresholds(study, fitted.name, 0.9, None)
    new, triager = traffic(100, prefix="new")[0], triager_for(study, fitted.name)
    recorded = {"sure@v1": [Verdict(item.id, "grounded", probability=0.001) for item in new]}
    said = triager.ask(new, None, lambda *_: None, recorded=recorded)
    result = batch_result(study, batches.triage(study, triager, "new", new, said))
    [drift] = [warning for warning in result.warnings if isinstance(warning, Drift)]
    assert drift.now[Zone.REVIEW] == 1 > 0.8 > drift.before[Zone.REVIEW]


def test_three_judges_on_nq301_certify_what_none_can_alone_for_half_the_calls(
    dataset, cli, tmp_path
):
    study, folder = dataset("nq301"), shared_path("datasets/nq301")
    fitted = fit_judge(study, None, NQ301_JUDGES)
    reports = load_report(study).criteria[0].judges
    assert [reports[name].recommended.automated for name in NQ301_JUDGES] == [0, 0, 0]
    choice, found = reports[fitted.name].recommended, reports[fitted.name].gain
    assert choice.policy.certified and 0.39 < choice.automated < 0.46
    assert found.fitted.auroc.value == pytest.approx(0.886, abs=0.005)
    assert found.fitted.brier.value == pytest.approx(0.116, abs=0.002)

    def triage(verdicts):
        files = folder / "items.jsonl", "--verdicts", verdicts, "--out", "out.jsonl"
        printed = cli("triage", "nq301", *files, "--judge", fitted.name)
        rows = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
        newest = batch_result(study, batches.list_batches(study)[0].id)
        return {row["id"]: row["decision"] for row in rows}, newest.saving, printed

    cli("thresholds", "nq301", "--judge", fitted.name, "--save")
    decided, saving, printed = triage(folder / "verdicts.csv")
    in_study = load_analysis(study, None, fitted.name, Limits()).judged.items
    zones = map(choice.policy.zone, in_study["pass_value"])
    assert decided == dict(zip(in_study["external_id"], zones, strict=True))
    _, second, third = saving.spared.values()
    assert 0.45 < second / 1490 < 0.52 and third > second
    assert f"{second:,} of 1,490" in printed.stdout

    # Now without the answers that could not have mattered.
    batch = load_batch(study, batches.list_batches(study)[0].id)
    spared = {
        (item_id, reference.partition("@")[0])
        for item_id, outcomes in zip(decided, batch.decisions["outcomes"], strict=True)
        for reference in outcomes["acceptable"].get("spared", ())
    }
    with (folder / "verdicts.csv").open() as whole, (tmp_path / "fewer.csv").open("w") as fewer:
        csv.writer(fewer).writerows(r for r in csv.reader(whole) if (r[0], r[2]) not in spared)
    again, made, printed = triage("fewer.csv")
    assert (again, made.spared) == (decided, saving.spared)
    missing = batch_result(study, batches.list_batches(study)[0].id).warnings[0]
    assert missing.outputs <= in_study["pass_value"].isna().sum() == 5
