"""Files that live beside the package in a clone, and inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled_path(relative: str) -> Path:
    inside = _PACKAGE / "_bundled"
    return (inside if inside.is_dir() else _PACKAGE.parent) / relative
