"""Reading a file's bytes as tables, before any column has a meaning."""

import re

from workbench.domain.errors import WorkbenchError
from workbench.formats import limits
from workbench.formats.quoting import quote
from workbench.formats.tables.archives import damage_explained, gunzip, open_zip, unzip
from workbench.formats.tables.delimited import read_delimited
from workbench.formats.tables.excel import read_workbook
from workbench.formats.tables.json_records import read_json
from workbench.formats.tables.table import Table
from workbench.formats.tables.typed import read_parquet
from workbench.formats.text import decode

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')
_FORMATS = "CSV, TSV, Excel (.xlsx), Parquet, JSON or JSON Lines"
_INSPECT_SAMPLE = re.compile(r"samples/.*_epoch_\d+\.json")


def read_tables(content: bytes, file_name: str) -> list[Table]:
    """One table, or one for each sheet of a workbook. The content says which format it is."""
    limits.check_size(len(content), file_name)
    with damage_explained(file_name):
        if content.startswith(b"\x1f\x8b"):
            content = gunzip(content, file_name)
        if content.startswith(b"PK\x03\x04"):
            return _read_zip(content, file_name)
        if content.startswith(b"PAR1"):
            return [read_parquet(content, file_name)]
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise WorkbenchError(
            f"{file_name} is an old Excel file, or has a password. Save it as a plain .xlsx file."
        )
    text = decode(content, file_name)
    if not text or text.isspace():
        raise WorkbenchError(f"{file_name} is empty.")
    if "\0" in text[:4] or text.startswith(("%PDF", "‰PNG")):
        raise WorkbenchError(f"{file_name} is not a table. Save it in UTF-8 as {_FORMATS}.")
    if _JSON_START.match(text) or re.search(r"\.(json|jsonl|ndjson)(\.gz)?$", file_name.lower()):
        return [read_json(text, file_name)]
    return [read_delimited(text, file_name)]


def _read_zip(content: bytes, file_name: str) -> list[Table]:
    archive = open_zip(content, file_name)
    names = list(dict.fromkeys(archive.namelist()))
    if "xl/workbook.xml" in names:
        is_calculated = b'fullCalcOnLoad="1"' not in unzip(archive, "xl/workbook.xml")
        return read_workbook(content, file_name, is_calculated=is_calculated)
    members = [name for name in names if _INSPECT_SAMPLE.fullmatch(name)]
    if not members:
        raise WorkbenchError(
            f"{file_name} is neither an Excel workbook nor an Inspect log with samples. "
            f"Unpack it, or save it as {_FORMATS}."
        )
    samples = []
    for name in members:
        place = f"{file_name}, {quote(name)}"
        for sample in read_json(decode(unzip(archive, name), place), place).head(1):
            # The transcript is most of a log, and none of it is imported.
            samples.append({key: value for key, value in sample.items() if key != "events"})
    return [Table.of(file_name, [(1, {"eval": {}, "samples": samples})])]
