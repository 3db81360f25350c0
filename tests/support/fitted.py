"""A study whose judges each see part of the truth, for fitting a judge on them."""

from contextlib import contextmanager

import numpy as np
from scipy.special import expit

from tests.support.judge_server import JudgeServer, system_one
from tests.support.studies import GROUNDED, add_labels, add_verdicts, make_study
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.run import Coverage
from workbench.domain.verdict import Verdict
from workbench.judges.kinds import parse_judge
from workbench.workflows.evidence import load_judged
from workbench.workflows.judging.run import run_judge

SIGNALS = {"sure": 2.0, "scorer": 2.0, "voter": 2.0, "noise": 0.0}
"""How far apart each judge puts good and bad outputs, in standard deviations."""


def traffic(count, seed=0, per_prompt=2, prefix="i"):
    """Items, whether each is good, and each judge's verdicts on them."""
    rng = np.random.default_rng(seed)
    items = [
        Item(
            f"{prefix}{n}",
            task=f"Pergunta {prefix}{n // per_prompt}?",
            output=f"Resposta {prefix}{n}.",
            group=f"{prefix}-q{n // per_prompt}" if per_prompt > 1 else None,
        )
        for n in range(count)
    ]
    good = rng.random(count) < 0.6
    seen = {name: rng.normal(size=count) + gap * (good - 0.5) for name, gap in SIGNALS.items()}
    answers = {
        "sure": [{"probability": float(expit(6 * x))} for x in seen["sure"]],
        "scorer": [{"score": 40 + 15 * x} for x in seen["scorer"].tolist()],
        "voter": [{"label": "yes" if x > 0 else "no"} for x in seen["voter"]],
        "noise": [{"probability": float(expit(2 * x))} for x in seen["noise"]],
    }
    said = {
        name: [Verdict(item.id, "grounded", **a) for item, a in zip(items, each, strict=True)]
        for name, each in answers.items()
    }
    return items, good, said


def label(study, items, good, criterion="grounded", words=("no", "yes")):
    pairs = zip(items, good, strict=True)
    add_labels(study, [Label(i.id, criterion, "ana", words[bool(g)], final=True) for i, g in pairs])


def judged_study(owner, count=300, labelled=None, rubric=(GROUNDED,), **options):
    items, good, said = traffic(count, **options)
    study = make_study(owner, rubric, items)
    label(study, items[:labelled], good[:labelled])
    for name, verdicts in said.items():
        add_verdicts(study, name, verdicts)
    return study, items, good


def values_of(study, judge, criterion="grounded"):
    """By the ids that users know."""
    items = load_judged(study, criterion, judge.reference).items
    return items.set_index("external_id")["probability"]


@contextmanager
def cheap_and_dear(study, beliefs):
    """The servers of two judges that have run. The dear one knows nothing."""
    with (
        JudgeServer(system_one(lambda s, _: beliefs[s["output"]], cost=0.001)) as cheap,
        JudgeServer(system_one(lambda s, _: float(len(s["output"]) % 2), cost=0.01)) as dear,
    ):
        for name, server in (("dear", dear), ("cheap", cheap)):
            settings = {"name": name, "kind": "system_one", "base_url": server.url}
            run_judge(study, parse_judge(settings), Coverage())
            server.received.clear()
        yield cheap, dear
