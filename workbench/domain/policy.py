"""What a judge may decide alone."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from workbench.domain.answer import Basis
from workbench.domain.breach import Breach
from workbench.domain.errors import WorkbenchError

DEFAULT_MAX_ERROR = 0.10
DEFAULT_CONFIDENCE = 0.95


class Zone(StrEnum):
    ACCEPT = "accept"
    REVIEW = "review"
    REJECT = "reject"


class CertificateMethod(StrEnum):
    SIMULTANEOUS = "simultaneous"
    """Every threshold is tested at once, on a sample of all the outputs."""
    CONFIRMATION = "confirmation"
    """Thresholds that were fixed beforehand are tested in turn, on a fresh draw from their zone."""
    AUDITS = "audits"
    """A threshold that was fixed beforehand is tested on new outputs, as their reviews come in."""


class Lapse(StrEnum):
    """What went against a certificate after it was saved."""

    LABELS = "labels"
    SEAL = "seal"
    SAMPLING = "sampling"
    NO_EVIDENCE = "no_evidence"
    AUDITS = "audits"
    DRAW = "draw"


@dataclass(frozen=True, slots=True)
class Limits:
    """The errors that the lead can bear, and how sure they want to be of each."""

    max_error: float = DEFAULT_MAX_ERROR
    """The share of accepted outputs that may be bad."""
    max_reject_error: float = DEFAULT_MAX_ERROR
    """The share of rejected outputs that may be good."""
    confidence: float = DEFAULT_CONFIDENCE

    def __post_init__(self) -> None:
        for limit in (self.max_error, self.max_reject_error):
            if not 0 < limit < 1:
                raise WorkbenchError(
                    f"An error limit is a share between 0 and 1, such as 0.1 for 10%, not {limit}."
                )
        if not 0.5 <= self.confidence < 1:
            raise WorkbenchError(
                f"Confidence must be at least 0.5 and below 1, such as 0.95, not {self.confidence}."
            )

    def on(self, zone: Zone) -> float:
        return self.max_error if zone is Zone.ACCEPT else self.max_reject_error

    def with_limit(self, zone: Zone, limit: float) -> Self:
        if zone is Zone.ACCEPT:
            return replace(self, max_error=limit)
        return replace(self, max_reject_error=limit)


@dataclass(frozen=True, slots=True)
class Side:
    """The accept or the reject threshold, with the evidence for it."""

    threshold: float | None
    """None when the judge decides nothing alone on this side."""
    certified: bool
    max_error: float
    n: int
    """The labelled items at or beyond the threshold."""
    errors: int
    reason: str | None = None
    """Why it is not certified."""
    method: CertificateMethod | None = None
    """How it was certified."""
    lapse: Lapse | None = None
    """Set where it was certified when saved, and is no longer."""

    def __post_init__(self) -> None:
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise WorkbenchError("A policy's threshold must be a finite number.")

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        # The first release knew one method, and did not record it.
        method = data.get("method", CertificateMethod.SIMULTANEOUS if data["certified"] else None)
        lapse = data.get("lapse")
        own = {key: data[key] for key in cls.__dataclass_fields__.keys() - {"method", "lapse"}}
        return cls(**own, method=method and CertificateMethod(method), lapse=lapse and Lapse(lapse))


@dataclass(frozen=True, slots=True)
class Policy:
    """The thresholds for one judge version and criterion.

    On a pairwise criterion the pass value is the judge's confidence in its winner, to accept
    is to take its verdict, and the reject side has no threshold.
    """

    criterion: str
    criterion_fingerprint: str
    judge: str
    version: str
    basis: Basis
    """What the pass value was. A verdict with another kind of value cannot be decided."""
    confidence: float
    accept: Side
    reject: Side
    provisional: bool
    """The sample was not yet fully labelled."""
    held_out: bool
    """The evidence is from the sealed part of the sample alone."""
    saved_before: int
    """Earlier policies for any version of this judge on this criterion: each was another look."""
    on_trial: bool = False
    """It decides nothing: people review everything, and their answers are evidence for it."""

    @property
    def limits(self) -> Limits:
        return Limits(self.accept.max_error, self.reject.max_error, self.confidence)

    @property
    def decides(self) -> bool:
        """False when everything is reviewed."""
        return self.accept.threshold is not None or self.reject.threshold is not None

    @property
    def certified(self) -> bool:
        """It has a threshold, and none that is uncertified."""
        sides = (self.accept, self.reject)
        return self.decides and all(side.certified or side.threshold is None for side in sides)

    @property
    def confirmed_zones(self) -> list[Zone]:
        """The sides that a confirmation draw certified."""
        zones = Zone.ACCEPT, Zone.REJECT
        return [zone for zone in zones if self.side(zone).method is CertificateMethod.CONFIRMATION]

    @property
    def audited_zones(self) -> list[Zone]:
        """The sides that audits certified."""
        return [z for z in self.deciding_zones if self.side(z).method is CertificateMethod.AUDITS]

    @property
    def refuted_zones(self) -> list[Zone]:
        """The sides that lost their certificate to a breach, whatever the sample still says."""
        return [zone for zone in self.deciding_zones if self.side(zone).lapse is Lapse.AUDITS]

    @property
    def deciding_zones(self) -> list[Zone]:
        return [z for z in (Zone.ACCEPT, Zone.REJECT) if self.side(z).threshold is not None]

    @property
    def rests_on_sample(self) -> bool:
        """False where every threshold was proved on other items than the sample's."""
        return not 0 < len(self.deciding_zones) == len(self.confirmed_zones + self.audited_zones)

    @property
    def has_lapsed(self) -> bool:
        return bool(self.accept.lapse or self.reject.lapse)

    @property
    def claim(self) -> tuple[object, ...]:
        """What it decides and promises, apart from the evidence."""
        sides = [(s.threshold, s.max_error, s.method) for s in (self.accept, self.reject)]
        about = self.criterion_fingerprint, self.version, self.confidence, self.provisional
        return *about, *sides, self.on_trial

    @property
    def overlap(self) -> tuple[float, float] | None:
        """The lowest and highest value that both thresholds claim."""
        accept, reject = self.accept.threshold, self.reject.threshold
        return None if accept is None or reject is None or accept > reject else (accept, reject)

    def is_for(self, version: str, criterion_fingerprint: str) -> bool:
        return (self.version, self.criterion_fingerprint) == (version, criterion_fingerprint)

    def side(self, zone: Zone) -> Side:
        return {Zone.ACCEPT: self.accept, Zone.REJECT: self.reject}[zone]

    def zone(self, pass_value: float | None) -> Zone:
        """A missing value is reviewed, and so is one that both thresholds claim."""
        if pass_value is None:
            return Zone.REVIEW
        accepted = self.accept.threshold is not None and pass_value >= self.accept.threshold
        rejected = self.reject.threshold is not None and pass_value <= self.reject.threshold
        if accepted == rejected:
            return Zone.REVIEW
        return Zone.ACCEPT if accepted else Zone.REJECT

    def stale_because(
        self, newest_version: str | None, criterion_fingerprint: str | None
    ) -> str | None:
        """Why it no longer describes the study. None stands for what the study no longer has."""
        if newest_version is None:
            return "The judge has been removed."
        if criterion_fingerprint is None:
            return "The criterion has been retired."
        if criterion_fingerprint != self.criterion_fingerprint:
            return "The criterion has changed since."
        if newest_version != self.version:
            return f"The judge has a newer version, {newest_version}."
        return None

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"basis": self.basis.value}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. Keys that are not the policy's own are passed over."""
        try:
            given = {"on_trial": False, **data}
            own = {name: given[name] for name in cls.__dataclass_fields__}
            own["basis"] = Basis(own["basis"])
            for name in ("accept", "reject"):
                own[name] = Side.from_json(data[name])
        except KeyError as error:
            raise WorkbenchError(
                f'This is not a whole policy: it has no "{error.args[0]}".'
            ) from error
        except (AttributeError, TypeError, ValueError) as error:
            raise WorkbenchError("This is not a policy: it has another shape.") from error
        return cls(**own)


@dataclass(frozen=True, slots=True)
class SavedPolicy:
    policy: Policy
    saved_by: str
    saved_at: datetime
    stale: str | None
    """Why it no longer describes the study."""
    origin: str
    """It applies to each version of its judge that has this origin on its criterion."""
    excluded_after_verdicts: int = 0
    """The items that have left its evidence although a judge had answered on them."""
    refutations: Mapping[Zone, Breach] = field(default_factory=dict, hash=False)
    """The sides on which a breach keeps labels from certifying its judge, at any threshold."""
