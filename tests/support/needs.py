"""What a test may need that the machine may lack."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = Path(os.environ.get("WORKBENCH_SHARED", ROOT.parent / "shared"))


def missing(reason):
    """Skip the test, except in CI, which installs everything."""
    if os.environ.get("WORKBENCH_REQUIRE_ALL"):
        pytest.fail(f"Required in CI: {reason}")
    pytest.skip(reason)


def shared_path(relative):
    path = SHARED / relative
    if not path.exists():
        missing(f"{relative} is not in the folder that WORKBENCH_SHARED names")
    return path
