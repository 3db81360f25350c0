"""Choosing the databases that a test with an `owner` runs on."""

import pytest

sqlite_alone = pytest.mark.parametrize(
    "any_database", ["sqlite_path"], indirect=True, ids=["sqlite"]
)
"""For arithmetic or wording, when other tests send PostgreSQL the same statements."""
