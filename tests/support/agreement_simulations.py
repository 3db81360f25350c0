"""Samples from a known population, to count how often each interval holds the truth."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, ndtr

from workbench.stats.alpha import alpha
from workbench.stats.calibration import brier
from workbench.stats.kappa import kappa, kappa_difference
from workbench.stats.proportion import proportion, share_difference
from workbench.stats.ranks import auroc, rank_correlation

LEVELS = (1, 2, 3, 4, 5)


@dataclass(frozen=True)
class Setting:
    prompts: int
    per_prompt: int = 1
    lean: float = 1.0
    """The judge's mean log-odds of passing: 1 makes about 64% pass, and 4 about 91%."""
    easy_kept: float = 1.0
    """The chance that an item on which the judge is sure gets into the sample."""
    honoured: bool = True
    """False hides the weights and groups from the statistic."""


SETTINGS = {
    "50 items": Setting(50),
    "300 items": Setting(300),
    "100 items, 9 in 10 pass": Setting(100, lean=4),
    "hard cases oversampled x4": Setting(500, easy_kept=0.25),
    "50 prompts x 6": Setting(50, 6),
    "12 prompts x 20": Setting(12, 20),
    "prompts and weights": Setting(100, 6, easy_kept=0.25),
}


@dataclass(frozen=True)
class Sample:
    probability: np.ndarray
    """A calibrated judge's."""
    passed: np.ndarray
    second_person: np.ndarray
    other_judge: np.ndarray
    human_level: np.ndarray
    judge_level: np.ndarray
    design: dict

    @property
    def judge(self):
        return self.probability >= 0.5


def draw(setting, rng):
    """Every source of noise has a correlation of 0.7 among the outputs for one prompt."""
    groups = np.repeat(np.arange(setting.prompts), setting.per_prompt)

    def noise():
        shared = rng.normal(size=setting.prompts)[groups]
        return np.sqrt(0.7) * shared + np.sqrt(0.3) * rng.normal(size=len(groups))

    quality = noise()
    probability = expit(setting.lean + 2.5 * quality)
    passed = ndtr(noise()) < probability
    columns = [
        probability,
        passed,
        passed ^ (ndtr(noise()) < 0.08),
        setting.lean + 2.5 * quality + 1.5 * noise() > 0,
        *(np.digitize(quality + 0.5 * noise(), (-1.2, -0.5, 0.2, 1)) for _ in range(2)),
    ]
    chance = np.where(abs(probability - 0.5) < 0.3, 1, setting.easy_kept)
    kept = rng.random(len(groups)) < chance
    design = {"weights": 1 / chance[kept], "groups": groups[kept]} if setting.honoured else {}
    return Sample(*(column[kept] for column in columns), design)


def _tally(first, second, classes):
    return (
        np.eye(classes, dtype=int)[first.astype(int)]
        + np.eye(classes, dtype=int)[second.astype(int)]
    )


def _caught(s):
    return proportion(~s.judge[~s.passed], **{key: v[~s.passed] for key, v in s.design.items()})


STATISTICS = {
    "accuracy": lambda s: proportion(s.judge == s.passed, **s.design),
    "recall": _caught,
    "kappa": lambda s: kappa(s.passed, s.judge, 2, **s.design),
    "weighted kappa": lambda s: kappa(s.human_level, s.judge_level, 5, levels=LEVELS, **s.design),
    "alpha": lambda s: alpha(_tally(s.passed, s.second_person, 2), **s.design),
    "ordinal alpha": lambda s: alpha(
        _tally(s.human_level, s.judge_level, 5), ordinal=True, **s.design
    ),
    "AUROC": lambda s: auroc(s.probability, s.passed, **s.design),
    "Brier score": lambda s: brier(s.probability, s.passed, **s.design).score,
    "rank correlation": lambda s: rank_correlation(s.human_level, s.probability, **s.design),
    "accuracy gap": lambda s: share_difference(
        s.judge == s.passed, s.other_judge == s.passed, **s.design
    ),
    "kappa gap": lambda s: kappa_difference(s.passed, s.judge, s.other_judge, 2, **s.design),
}


def coverage(statistic, setting, runs):
    """The share of samples whose interval holds the truth. An undefined one is a miss."""
    truth, rng = _truth(statistic, setting.lean), np.random.default_rng(11)
    estimates = [STATISTICS[statistic](draw(setting, rng)) for _ in range(runs)]
    return np.mean([e.value is not None and e.low <= truth <= e.high for e in estimates])


def miscalibration_alarms(setting, runs, sharpen=1.0):
    """How often the judge is called miscalibrated, once its log-odds are multiplied."""
    rng, alarms = np.random.default_rng(12), 0
    for _ in range(runs):
        sample = draw(setting, rng)
        stated = expit(sharpen * np.log(sample.probability / (1 - sample.probability)))
        alarms += brier(stated, sample.passed, **sample.design).p_value <= 0.05
    return alarms / runs


@cache
def _truth(statistic, lean):
    population = draw(Setting(200_000, lean=lean), np.random.default_rng(10))
    return STATISTICS[statistic](population).value
