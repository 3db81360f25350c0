"""How well a judge does when it is allowed not to decide."""

from dataclasses import dataclass

import numpy as np

from workbench.analysis.evidence import Judged, sampling
from workbench.analysis.matched import match
from workbench.domain.answer import Basis
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.verdict import Status
from workbench.stats.kappa import kappa
from workbench.stats.proportion import proportion

DEFAULT_MIDDLE = (0.3, 0.7)


@dataclass(frozen=True, slots=True)
class Abstention:
    middle: tuple[float, float] | None
    """Probabilities from the first up to the second are abstentions. None without probabilities."""
    abstained: Estimate
    """Among items with a consensus that the judge answered or declined. Errors are not counted."""
    accuracy: Estimate
    """On the items that it decides: on pass or fail, where the criterion says what passes."""
    kappa: Estimate


def abstention(judged: Judged, middle: tuple[float, float] = DEFAULT_MIDDLE) -> Abstention | None:
    """None for a judge that never declines and has no probabilities, and without a consensus."""
    items, on_passing = judged.items, bool(judged.criterion.passing)
    settled = items["human_passed" if on_passing else "human_label"].notna().to_numpy()
    declined = np.flatnonzero(settled & judged.has_status(Status.ABSTAINED))
    matched = match(judged, on_passing)
    has_probabilities = judged.basis is Basis.PROBABILITY and matched.n > 0
    if not len(declined) and not has_probabilities:
        return None
    probability = matched.column("pass_value" if on_passing else "probability")
    unsure = (middle[0] <= probability) & (probability < middle[1]) & has_probabilities
    decided = matched.where(~unsure)
    asked = sampling(items, np.append(matched.rows, declined))
    abstained = proportion(np.append(unsure, np.ones(len(declined))), **asked)
    design = decided.design
    accuracy = proportion(decided.agrees, if_empty=Undefined.NONE_DECIDED, **design)
    return Abstention(
        middle=middle if has_probabilities else None,
        abstained=abstained,
        accuracy=accuracy,
        kappa=kappa(decided.human, decided.judge, len(decided.labels), **design),
    )
