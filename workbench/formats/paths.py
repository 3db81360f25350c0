"""Reading and writing the files that a user names."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from workbench.domain.errors import WorkbenchError
from workbench.formats import limits


def read_file(path: Path) -> bytes:
    """The file's bytes. One past the size limit is refused unread."""
    try:
        limits.check_size(path.stat().st_size, path.name)
        return path.read_bytes()
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place once it is whole. After a failure, nothing has changed."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        file = draft.open("xb")
        try:
            with file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {path}: {error.strerror}.") from error
