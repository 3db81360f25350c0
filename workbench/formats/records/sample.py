"""The columns in which an export says how the study drew its sample."""

from dataclasses import replace
from typing import NamedTuple

from workbench.domain.item import Item
from workbench.formats.records import cells
from workbench.formats.records.mapping import Part
from workbench.formats.records.problems import Problems
from workbench.formats.records.rows import Cursor


class Membership(NamedTuple):
    in_sample: bool
    sampling_probability: float | None
    stratum: str | None


SAMPLE_COLUMNS = Membership._fields


def has_sample(part: Part) -> bool:
    """Any one of the columns may be a team's own, so only all three together count."""
    return part.has("id") and set(SAMPLE_COLUMNS) <= set(part.table.columns)


def memberships(part: Part, problems: Problems) -> dict[str, Membership]:
    """By the id of the item."""
    columns = {"id": part.columns["id"], **{name: name for name in SAMPLE_COLUMNS}}
    cursor = Cursor(replace(part, columns=columns), problems)
    return {
        cursor.require("id", cells.identifier) or "": Membership(
            bool(cursor.require("in_sample", cells.flag)),
            cursor.read("sampling_probability", cells.probability),
            cursor.read("stratum", cells.identifier),
        )
        for _ in cursor.rows()
    }


def without_draws(item: Item, membership: Membership | None) -> Item:
    """The item with its own weight, since an exported one includes the study's sampling."""
    if item.weight is None or membership is None or not membership.sampling_probability:
        return item
    weight = float(f"{item.weight * membership.sampling_probability:.13g}")
    return replace(item, weight=None if weight == 1 else weight)
