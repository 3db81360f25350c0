"""Compressed files, which are held to the limits by their unpacked size."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.domain.errors import WorkbenchError
from workbench.formats import limits

if sys.version_info >= (3, 14):
    import zipfile
else:
    # Inspect compresses its logs with Zstandard.
    from backports.zstd import zipfile

ZipFile = zipfile.ZipFile
_CHUNK = 2**24


@contextmanager
def damage_explained(file_name: str) -> Iterator[None]:
    """The readers of binary formats raise almost anything on a damaged file."""
    try:
        yield
    except WorkbenchError:
        raise
    except Exception as error:
        raise WorkbenchError(
            f"{file_name} is damaged or cut short, and cannot be read. Save it again."
        ) from error


def open_zip(content: bytes, file_name: str) -> ZipFile:
    archive = ZipFile(io.BytesIO(content))
    limits.check_size(sum(member.file_size for member in archive.infolist()), file_name)
    return archive


def unzip(archive: ZipFile, name: str) -> bytes:
    # Asked for no size, the library unpacks all there is before it looks at the declared one.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


def gunzip(content: bytes, file_name: str) -> bytes:
    # Measured before it is kept, since the size that the format records wraps at 4 GB.
    with gzip.open(io.BytesIO(content)) as stream:
        while stream.read(_CHUNK):
            limits.check_size(stream.tell(), file_name)
    return gzip.decompress(content)
