"""Bytes to text."""

from charset_normalizer import from_bytes

from workbench.domain.errors import WorkbenchError


def decode(content: bytes, file_name: str) -> str:
    # Left unrestricted, the library reads Windows-1252 as a DOS code page. Given more than a byte
    # to sample, it takes valid UTF-8 that looks odd, or that mentions a charset, for Windows-1252.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise WorkbenchError(f"{file_name} is not text that can be read. Save it as UTF-8.")
    return str(match)
