"""A small study with labels, a judge and a saved policy, for what comes after thresholds."""

from tests.support.studies import GROUNDED, add_labels, add_verdicts, make_study
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.policy import Limits
from workbench.domain.verdict import Verdict
from workbench.workflows.thresholds import choose, load_analysis, save_policy

BELIEFS = {"good": 0.95, "unsure": 0.5, "bad": 0.05}


def outputs(good, unsure, bad):
    """Each output begins with what the judge will think of it."""
    kinds = ["good"] * good + ["unsure"] * unsure + ["bad"] * bad
    return [
        Item(f"i{n}", context="Fatos.", output=f"{kind} nº {n}") for n, kind in enumerate(kinds)
    ]


def kind_of(output):
    return output.split()[0]


def belief(state, _question):
    return BELIEFS[kind_of(state["output"])]


def verdicts_on(items, beliefs=BELIEFS):
    return [Verdict(i.id, "grounded", probability=beliefs[kind_of(i.output)]) for i in items]


def labelled_study(owner, name="study", size=160):
    """People pass the good outputs and every other unsure one. A small study certifies nothing."""
    items = outputs(size // 2, size // 8, size * 3 // 8)
    study = make_study(owner, (GROUNDED,), items, name)
    passes = [
        kind_of(i.output) == "good" or (kind_of(i.output), n % 2) == ("unsure", 0)
        for n, i in enumerate(items)
    ]
    labels = [
        Label(item.id, "grounded", person, "yes" if passed else "no")
        for item, passed in zip(items, passes, strict=True)
        for person in ("first", "second")
    ]
    add_labels(study, labels)
    return study, items


def save_thresholds(study, judge="jev", accept=0.9, reject=0.1, criterion="grounded"):
    analysis = load_analysis(study, criterion, judge, Limits())
    return save_policy(study, choose(analysis, accept, reject).policy)


def calibrated_study(owner, name="study"):
    study, items = labelled_study(owner, name)
    add_verdicts(study, "jev", verdicts_on(items))
    save_thresholds(study)
    return study, items
