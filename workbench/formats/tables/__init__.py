"""Reading a file's bytes as tables, before any column has a meaning."""

import re

from workbench.formats import limits
from workbench.formats.tables.delimited import read_delimited
from workbench.formats.tables.json_records import read_json
from workbench.formats.tables.table import Table
from workbench.formats.text import decode

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')


def read_tables(content: bytes, file_name: str) -> list[Table]:
    """One table, or one for each sheet of a workbook. The content says which format it is."""
    limits.check_size(len(content), file_name)
    text = decode(content, file_name)
    if _JSON_START.match(text) or file_name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return [read_json(text, file_name)]
    return [read_delimited(text, file_name)]
