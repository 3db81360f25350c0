"""Guesses at what a header means. They are only ever offered, for a person to confirm."""

import re
from collections.abc import Collection, Iterable

from workbench.formats.spreadsheet import cell_text
from workbench.formats.tables.table import Table

# A header is taken by the first role that it fits, so "Expected answer" is no output.
_WORDS = {
    "id": "id|ticket|#|nº",
    "reference": "reference|expected|gold|correct|ideal|refer[eê]ncia|esperada|correta",
    "context": "context|contexto|article|artigo|kb|documents?|documento|passages?|source|fonte",
    "task": "question|prompt|query|request|instruction|pergunta|pregunta",
    "output": "answer|reply|response|output|completion|resposta|respuesta",
}


def likely_columns(table: Table, roles: Collection[str], headers: Iterable[str]) -> dict[str, str]:
    """For each of the roles that one header alone points to, and whose cells fit, that header."""
    rows, pointed = table.head(), dict[str, list[str]]()
    for header in headers:
        role = next((role for role, words in _WORDS.items() if _has(words, header)), None)
        cells = [cell_text(row[header]) for row in rows if header in row]
        if role == "id" and "item_id" in roles:
            pointed.setdefault("item_id", []).append(header)
        elif role in roles and (len(set(cells)) == len(rows) if role == "id" else _is_prose(cells)):
            pointed.setdefault(str(role), []).append(header)
    return {role: found[0] for role, found in pointed.items() if len(found) == 1}


def _has(words: str, header: str) -> bool:
    return bool(re.search(rf"(?i)(?<![^\W_])(?:{words})(?![^\W_])", header))


def _is_prose(cells: list[str]) -> bool:
    """Not a number, a code or a name, as "Response time" and "Source" often hold."""
    return 2 * sum(len(cell.split()) > 2 or len(cell) > 20 for cell in cells) > len(cells)
