"""Judges from judge files."""

from pathlib import Path

from workbench.domain.errors import WorkbenchError
from workbench.formats.settings import MAX_SETTINGS_BYTES, read_settings
from workbench.judges.base import Judge
from workbench.judges.kinds import parse_judge


def load_judge_file(path: Path) -> Judge:
    """A file named on the command line: the only source that may name code or a key's variable."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SETTINGS_BYTES + 1)
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from error
    return _judge(content, path.name, path.resolve().parent)


def read_uploaded_judge(content: bytes, file_name: str) -> Judge:
    return _judge(content, file_name, None)


def _judge(content: bytes, file_name: str, trusted_folder: Path | None) -> Judge:
    settings = read_settings(content, file_name)
    try:
        return parse_judge(settings, trusted_folder=trusted_folder)
    except WorkbenchError as error:
        raise WorkbenchError(f"{file_name}: {error}") from None
