"""A lead who does whatever is ranked first, until something is certified or nothing is left."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from tests.support.confirmation_simulations import CONFIDENCE, LIMIT, POOL, from_the_pool
from tests.support.planted_bias import judged_from, yes_no
from tests.support.studies import GROUNDED
from workbench.analysis.drawn import Drawn
from workbench.analysis.fitting.learning import as_if_fitted
from workbench.analysis.thresholds.analysis import analyse
from workbench.analysis.thresholds.confirmation import Attempt
from workbench.analysis.thresholds.confirmation_plan import draw_items, plan_draw
from workbench.analysis.thresholds.remedies import Way, remedies
from workbench.domain.confirmation import Confirmation
from workbench.domain.fit import fit_in
from workbench.domain.judge import JudgeVersion
from workbench.domain.policy import Limits, Zone

LIMITS = Limits(LIMIT, LIMIT, CONFIDENCE)


def judges_on(inputs, bad, prompts):
    """One for each column of log-odds."""
    groups = [f"q{prompt}" for prompt in prompts]
    return [
        replace(
            judged_from(GROUNDED, yes_no(~bad), {"probability": expit(column)}, group=groups),
            judge=JudgeVersion(number, f"judge-{number}", "v1", None),
        )
        for number, column in enumerate(inputs.T, 1)
    ]


def follow_advice(traffic, labels, runs, seed=0):
    """For each run, the last `way` taken, the `share` certified and whether that was `false`."""
    rng = np.random.default_rng(seed)
    return pd.DataFrame([_follow(traffic, labels, rng) for _ in range(runs)])


def _follow(traffic, labels, rng):
    judges = [from_the_pool(each) for each in judges_on(*traffic.draw(rng, labels))]
    said, bad, prompts = traffic.draw(rng, POOL)
    judged, limits, way = judges[0], LIMITS, None

    def pool_of(each):
        values = _values(each, said)
        return pd.DataFrame({"pass_value": values, "bad": bad, "cluster": prompts})

    def ending(*thresholds):
        inside = _values(judged, traffic.inputs) >= np.reshape(thresholds, (-1, 1))
        is_false = (inside @ traffic.bad > limits.max_error * inside.sum(axis=1)).any()
        return {"way": way, "share": inside.mean(axis=1).max(initial=0), "false": is_false}

    while True:
        analysis = analyse(judged, limits)
        if (threshold := analysis.widest(Zone.ACCEPT)) is not None:
            return ending(threshold)
        ways = remedies(analysis, Zone.ACCEPT, pool_of, judges).ways
        way = ways[0].way if ways else None
        if way is Way.COMBINE:
            judged = as_if_fitted([judges[each.id - 1] for each in ways[0].judges])
        elif way is Way.LOOSEN:
            limits = replace(limits, max_error=ways[0].max_error)
        elif way is Way.CONFIRM:
            pool = pool_of(judged)
            plan = plan_draw(judged, pool, Zone.ACCEPT, limits, ways[0].labels)
            drawn = labelled(plan, pool, len(judged.draws) + 1)
            if cuts := Attempt(drawn).confirmed:
                return ending(*cuts)
            judged = replace(judged, draws=[*judged.draws, drawn])
        else:
            return ending()


def labelled(plan, pool, number):
    names = {"pass_value": "value", "bad": "wrong", "cluster": "group"}
    items = draw_items(plan, pool, number).rename(columns=names)
    made = Confirmation(number, plan, "lead", datetime.now(UTC))
    return Drawn(made, "v1", items.assign(closed=True, unsettled=False), 1, False)


def _values(judged, inputs):
    if not (fit := fit_in(judged.judge.definition, GROUNDED.name)):
        return expit(inputs[:, judged.judge.id - 1])
    columns = [int(feature.judge.removeprefix("judge-")) - 1 for feature in fit.features]
    intercept, *slopes = fit.mean_model
    return expit(intercept + inputs[:, columns].clip(logit(1e-4), logit(1 - 1e-4)) @ slopes)
