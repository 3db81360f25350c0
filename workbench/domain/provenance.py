"""How a judge is tied to the outputs that it judges."""

import re
from dataclasses import dataclass

_RELEASE = re.compile(r"(:[a-z]+|[-@_](latest|\d{4}-\d\d-\d\d|\d{8}|\d{4}))+$")


@dataclass(frozen=True, slots=True)
class Provenance:
    """What the lead has said of a judge."""

    model: str | None = None
    """Its model, where the judge's own settings and verdicts do not name it rightly."""
    wrote_outputs: bool = False
    """For items that do not name their system."""
    training_grader: bool = False
    """The system that wrote the outputs was trained on its grades."""


def model_key(name: str) -> str:
    """Equal for one model, whatever its host's prefix, release date, case and punctuation."""
    bare = _RELEASE.sub("", name.strip().casefold().rpartition("/")[2])
    return re.sub(r"[\s._-]+", "-", bare)
