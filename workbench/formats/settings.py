"""Small files that people write, in TOML or JSON: a judge file, or a rubric."""

import json
import tomllib
from collections.abc import Mapping
from typing import Any

import tomli_w

from workbench.domain.errors import WorkbenchError
from workbench.formats.text import decode

MAX_SETTINGS_BYTES = 1_000_000


def read_settings(content: bytes, file_name: str) -> dict[str, Any]:
    if len(content) > MAX_SETTINGS_BYTES:
        raise WorkbenchError(f"{file_name} is over 1 MB, which is the limit for such a file.")
    text = decode(content, file_name)
    is_json = text.lstrip().startswith("{")
    try:
        return json.loads(text) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        syntax = "JSON" if is_json else "TOML"
        raise WorkbenchError(f"{file_name} is not valid {syntax}: {error}.") from error


def write_settings(settings: Mapping[str, Any]) -> bytes:
    try:
        return tomli_w.dumps(settings, multiline_strings=True).encode()
    except TypeError:
        # TOML has no null, which a schema or a parameter may need.
        return json.dumps(settings, ensure_ascii=False, indent=2).encode()
