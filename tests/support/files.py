"""Files, made in memory as other programs would save them."""

import io
import json

import pytest
from openpyxl import Workbook

from workbench.formats.records.problems import FileProblemsError


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def problems_of(read, *arguments, **options):
    """The lines with which a file is refused."""
    with pytest.raises(FileProblemsError) as refusal:
        read(*arguments, **options)
    return list(map(str, refusal.value.problems))
