"""Queries on the outputs of a system that came after another's."""

from sqlalchemy import select
from sqlmodel import Session

from workbench.domain.systems import release_id
from workbench.store.bulk import stream
from workbench.store.items import ITEM, in_study


def release_ids(session: Session, study_id: int) -> dict[str, dict[str, str]]:
    """For each system whose ids were made distinct on import: its file's ids, with the study's."""
    query = select(ITEM.c.system, ITEM.c.external_id).where(
        ITEM.c.study_id == study_id, ITEM.c.triage_id.is_(None), ITEM.c.system.is_not(None)
    )
    found: dict[str, dict[str, str]] = {}
    for system, item_id in stream(session, query.where(ITEM.c.external_id.contains("@"))):
        if (given := item_id.removesuffix(release_id("", system))) != item_id:
            found.setdefault(system, {})[given] = item_id
    return found


def systems_by_id(session: Session, study_id: int) -> list[tuple[str, str | None]]:
    query = select(ITEM.c.external_id, ITEM.c.system).where(*in_study(study_id))
    return [(item_id, system) for item_id, system in stream(session, query)]


def system_names(session: Session, study_id: int) -> set[str]:
    query = select(*ITEM.c["system", "system_a", "system_b"]).where(*in_study(study_id))
    return {name for names in stream(session, query.distinct()) for name in names if name}
