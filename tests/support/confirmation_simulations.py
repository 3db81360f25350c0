"""A pilot and a draw, against one sample, on traffic whose true error is known."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr, ndtri

from tests.support.needs import shared_path
from tests.support.planted_bias import judged_from
from tests.support.studies import GROUNDED
from workbench.analysis.drawn import Drawn
from workbench.analysis.thresholds.confirmation_plan import NoPlan, plan_draw
from workbench.domain.confirmation import Confirmation, Ending
from workbench.domain.policy import Limits, Zone
from workbench.domain.sample import makes_pilot
from workbench.stats.fitting import cross_fit
from workbench.stats.sampling import draw_by_weight
from workbench.stats.thresholds.certificate import certify
from workbench.stats.thresholds.curve import error_curve
from workbench.stats.thresholds.sequence import at_cuts, certify_in_order

LIMIT, CONFIDENCE, PILOT, POOL, FOLDS = 0.10, 0.95, 100, 4_000, 5
JUST_OVER = 0.1001


@dataclass(frozen=True)
class Traffic:
    draw: Callable
    """From a generator and a size to each item's inputs, whether it is bad, and its prompt."""
    inputs: np.ndarray
    """Of the whole population, as log-odds."""
    bad: np.ndarray
    """The chance, for each of the population."""
    is_fitted: bool = False

    def judge(self, inputs, bad):
        """The labelled items' values, and a function that gives any other item's."""
        if not self.is_fitted:
            return expit(inputs[:, 0]), lambda others: expit(others[:, 0])
        folds, usable = np.arange(len(bad)) % FOLDS, ~np.isnan(inputs).any(axis=1)
        known = inputs[usable], 1.0 - bad[usable], np.ones(usable.sum()), folds[usable]
        models = cross_fit(*known, FOLDS, odd=False)
        own, mean = models[folds], models.mean(axis=0)
        values = expit(own[:, 0] + (own[:, 1:] * inputs).sum(axis=1))
        return values, lambda others: expit(mean[0] + others @ mean[1:])

    def outcome(self, value_of, thresholds):
        """The true share at the widest of some thresholds, and whether any breaks the limit."""
        if not len(thresholds):
            return 0, False
        inside = value_of(self.inputs) >= np.reshape(thresholds, (-1, 1))
        is_false = inside @ self.bad > LIMIT * inside.sum(axis=1)
        return inside.mean(axis=1).max(), is_false.any()


def one_sample(traffic, labels, runs, seed=0, confidence=CONFIDENCE):
    """The mean share certified, and the share of runs with a false certificate."""
    rng = np.random.default_rng(seed)
    samples = (traffic.draw(rng, labels) for _ in range(runs))
    return np.mean([_sampled(traffic, confidence, *each) for each in samples], axis=0)


def from_the_pool(judged):
    """As a sample of its size is marked when it is drawn."""
    is_pilot = makes_pilot(len(judged.items), POOL, ())
    return replace(judged, evidence=replace(judged.evidence, is_pilot=is_pilot))


def pilot_and_draw(traffic, labels, pilots, *, redraws=10, attempts=1, seed=0):
    """A row for each run. Each pilot's plan is drawn `redraws` times.

    `share` and `false` are of the first draw. `false_ever` is of up to `attempts` draws.
    """
    rng, rows = np.random.default_rng(seed), []
    blank = from_the_pool(judged_from(GROUNDED, ["yes"] * PILOT, {"probability": np.ones(PILOT)}))
    for _ in range(pilots):
        inputs, bad, prompts = traffic.draw(rng, PILOT)
        values, value_of = traffic.judge(inputs, bad)
        said = {"pass_value": values, "human_passed": pd.array(~bad), "cluster": prompts}
        judged = replace(blank, items=blank.items.assign(**said))
        pools = [_pool(traffic, value_of, rng) for _ in range(attempts)]
        plans = _plans(judged, pools, labels - PILOT)
        for _ in range(redraws):
            tried = [traffic.outcome(value_of, _confirmed(*each, rng)) for each in plans]
            first = tried[0] if tried else (0, False)
            kept = next((each for each in tried if each[0]), first)
            forecast = (plans[0][0].expected_share, plans[0][0].chance) if plans else (0, 0)
            rows.append((*first, kept[1], *forecast))
    columns = ["share", "false", "false_ever", "expected_share", "chance"]
    return pd.DataFrame(rows, columns=columns, dtype=float)


def _sampled(traffic, confidence, inputs, bad, prompts):
    values, value_of = traffic.judge(inputs, bad)
    curve = error_curve(values, bad, groups=prompts)
    found = certify(curve, max_error=LIMIT, confidence=confidence)
    return traffic.outcome(value_of, curve.thresholds[found.candidates[found.certified]])


def _pool(traffic, value_of, rng):
    inputs, bad, prompts = traffic.draw(rng, POOL)
    return pd.DataFrame({"pass_value": value_of(inputs), "bad": bad, "cluster": prompts})


def _plans(judged, pools, size):
    """Each attempt's, were those before it to fail."""
    plans = []
    for pool in pools:
        plan = plan_draw(judged, pool, Zone.ACCEPT, Limits(LIMIT, LIMIT, CONFIDENCE), size)
        if isinstance(plan, NoPlan):
            break
        made = Confirmation(len(plans) + 1, plan, "lead", datetime.now(UTC), Ending.ABANDONED)
        judged = replace(judged, draws=[*judged.draws, Drawn(made, "v1", pool[:0], 1, False)])
        plans.append((plan, pool.to_numpy(float)[pool["pass_value"] >= plan.threshold]))
    return plans


def _confirmed(plan, zone, rng):
    values, bad, prompts = zone[draw_by_weight(np.ones(len(zone)), plan.size, rng)[0]].T
    curve = partial(error_curve, values, groups=prompts)
    curves = (at_cuts(curve(errors), plan.cuts) for errors in (bad, np.zeros(plan.size)))
    found = certify_in_order(*curves, max_error=LIMIT, confidence=CONFIDENCE, level=plan.level)
    return np.array(plan.cuts)[found.certified]


def nq301(*, fitted):
    """Its items, resampled as independent traffic: `bem` alone, or all three judges fitted."""
    folder = shared_path("datasets/nq301")
    bad = pd.read_csv(folder / "adjudicated.csv", index_col="item_id")["label"].eq("no")
    said = pd.read_csv(folder / "verdicts.csv")
    log_odds = logit(said["probability"].clip(1e-4, 1 - 1e-4))
    said["input"] = log_odds.fillna(said["label"].map({"yes": 1.0, "no": 0.0}))
    table = said.pivot(index="item_id", columns="judge", values="input").reindex(bad.index)
    inputs, bad = (table if fitted else table[["bem"]]).to_numpy(), bad.to_numpy()

    def draw(rng, n):
        taken = rng.integers(len(bad), size=n)
        return inputs[taken], bad[taken], np.arange(n)

    return Traffic(draw, inputs, bad.astype(float), fitted)


def binormal(separation, good, per_prompt=1, correlation=0.0):
    """Good outputs score `separation` higher, and the judge gives the true probability."""

    def draw(rng, n):
        is_good = ndtr(_latent(rng, n, per_prompt, correlation)) < good
        score = _latent(rng, n, per_prompt, correlation) + separation * (is_good - 0.5)
        return (logit(good) + separation * score)[:, None], ~is_good, np.arange(n) // per_prompt

    inputs = draw(np.random.default_rng(1), 20_000)[0]
    return Traffic(draw, inputs, expit(-inputs[:, 0]))


def noise(error, *, inputs=1, per_prompt=1, correlation=0.0):
    """The same error whatever the judge says. With several inputs, it is fitted on them."""

    def draw(rng, n):
        said = np.column_stack([_latent(rng, n, per_prompt, correlation) for _ in range(inputs)])
        bad = ndtr(_latent(rng, n, per_prompt, correlation)) < error
        return said, bad, np.arange(n) // per_prompt

    population = draw(np.random.default_rng(1), 2_000)[0]
    return Traffic(draw, population, np.full(len(population), error), inputs > 1)


def just_over_at_the_top(share, *, useless=0):
    """A judge that ranks well, but whose best `share` errs at just over the limit throughout."""

    def chance_bad(said):
        return np.where(said[:, 0] > ndtri(1 - share), JUST_OVER, 0.7)

    def draw(rng, n):
        said = rng.standard_normal((n, 1 + useless))
        return said, rng.random(n) < chance_bad(said), np.arange(n)

    population = draw(np.random.default_rng(1), 2_000)[0]
    return Traffic(draw, population, chance_bad(population))


def _latent(rng, n, per_prompt, correlation):
    shared = rng.standard_normal(n)[np.arange(n) // per_prompt]
    return correlation**0.5 * shared + (1 - correlation) ** 0.5 * rng.standard_normal(n)
