"""Judges with a known bias, or none, and graders with a known skill."""

import numpy as np
import pandas as pd

from tests.support.studies import BETTER, GROUNDED
from workbench.analysis.bias.checks import check_bias, lengths_of
from workbench.analysis.evidence import gather_evidence, with_judge
from workbench.domain.judge import JudgeVersion
from workbench.domain.provenance import Provenance

JUDGE = JudgeVersion(1, "judge", "v1", {"model": "acme/own-model"})


def judged_from(criterion, human, verdicts, hand_picked=False, **item_columns):
    """Evidence without a database. `human` is one annotator's labels, or several by name."""
    by_annotator = human if isinstance(human, dict) else {"ana": human}
    n = len(next(iter(by_annotator.values())))
    items = pd.DataFrame({"external_id": [f"i{k}" for k in range(n)], **item_columns})
    labels = pd.concat(
        pd.DataFrame({"item_id": range(n), "annotator": name, "label": pd.array(said, dtype="str")})
        for name, said in by_annotator.items()
    )
    labels = labels.dropna().reset_index(drop=True)
    evidence = gather_evidence(criterion, items, labels, hand_picked=hand_picked)
    return with_judge(evidence, JUDGE, pd.DataFrame({"item_id": range(n), **verdicts}))


def yes_no(flags):
    return np.where(flags, "yes", "no")


def single_outputs(rng, n, *, length=0.0, own=0.0, truly_better=0.0, noisy_people=False):
    """The judge adds `length` and `own` to the quality of outputs that may be truly better."""
    longer, is_own = rng.permutation(n) < n / 2, rng.random(n) < 0.4
    quality = rng.standard_normal(n) + truly_better * (longer + 1.0 * is_own - 0.9)
    people = quality + noisy_people * 0.6 * rng.standard_normal(n)
    judge = quality + 0.6 * rng.standard_normal(n) + length * (longer - 0.5) + own * (is_own - 0.4)
    judged = judged_from(
        GROUNDED,
        yes_no(people > -0.3),
        {"label": yes_no(judge > -0.3)},
        system=np.where(is_own, "own-model", "other"),
    )
    lengths = lengths_of({key: (100 + 400 * int(long), 0) for key, long in enumerate(longer)})
    return check_bias(judged, lengths, Provenance())


def pairs(rng, n, *, first=0.0, length=0.0, own=0.0, truly_better=0.0):
    a_longer, a_own = rng.choice([-1, 1], n), rng.choice([-1, 1], n)
    margin = rng.standard_normal(n) + truly_better * (a_longer + a_own) / 2
    seen = margin + (length * a_longer + own * a_own) / 2
    by_order = [seen + side * first + 0.6 * rng.standard_normal(n) for side in (1, -1)]
    verdicts = {
        "item_id": np.tile(np.arange(n), 2),
        "order": np.repeat(["ab", "ba"], n),
        "label": np.where(np.concatenate(by_order) > 0, "a", "b"),
    }
    judged = judged_from(
        BETTER,
        np.where(margin > 0, "a", "b"),
        verdicts,
        system_a=np.where(a_own > 0, "own-model", "other"),
        system_b=np.where(a_own > 0, "other", "own-model"),
    )
    lengths = lengths_of({key: (200 + 100 * int(way), 200) for key, way in enumerate(a_longer)})
    return check_bias(judged, lengths, Provenance())


def graded_prompts(rng, prompts, *, skill, per_prompt=4):
    """People's levels, a grader's, and each output's prompt. Both see the prompt's difficulty."""
    groups = np.repeat(np.arange(prompts), per_prompt)
    ease, quality = rng.standard_normal(prompts)[groups], 0.6 * rng.standard_normal(len(groups))
    human = np.clip(np.round(3 + ease + quality), 1, 5).astype(int)
    grader = np.clip(3 + ease + skill * quality + 0.4 * rng.standard_normal(len(groups)), 1, 5)
    return human, grader, groups
