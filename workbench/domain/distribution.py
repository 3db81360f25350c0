"""A judge's probabilities over the labels of a criterion."""

from collections.abc import Mapping
from typing import Any

from workbench.domain.rubric import Criterion, Kind


def weighed(criterion: Criterion, weights: Mapping[str, float]) -> dict[str, Any]:
    """The probability, mean level and details that follow from a weight for each label."""
    total = sum(weights.values())
    shares = {label: weights.get(label, 0.0) / total for label in criterion.labels}
    counted = {Kind.BINARY: ("yes",), Kind.PAIRWISE: ("a",)}.get(criterion.kind, criterion.passing)
    answer: dict[str, Any] = {"details": {"probabilities": shares}}
    if counted:
        answer["probability"] = min(1.0, sum(shares[label] for label in counted))
    if levels := criterion.levels:
        mean = sum(level * shares[str(level)] for level in levels)
        answer["level"] = float(min(max(mean, levels[0]), levels[-1]))
    return answer
