"""Whether a judge is swayed by order, length or authorship."""

from workbench.workflows.bias.checks import (
    Bias,
    check_bias,
    describe_judge,
    load_bias,
    load_provenance,
    systems_of,
)
from workbench.workflows.bias.finding import Finding

__all__ = [
    "Bias",
    "Finding",
    "check_bias",
    "describe_judge",
    "load_bias",
    "load_provenance",
    "systems_of",
]
