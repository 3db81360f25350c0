"""The schema, one module for each concept. Every change to it needs a migration."""

from sqlmodel import SQLModel

from workbench.store.tables import items, judges, labels, people, policies, studies

__all__ = ["items", "judges", "labels", "metadata", "people", "policies", "studies"]

metadata = SQLModel.metadata
