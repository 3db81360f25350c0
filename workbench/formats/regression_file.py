"""Regression sets as JSON Lines: a header, one record a line, and the hash of all above it."""

import hashlib
import io
import json
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import IO, Any

from pydantic import TypeAdapter

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import TEXT_ROLES, Item
from workbench.domain.label import Label
from workbench.domain.policy import Policy, Side
from workbench.domain.regression_set import Consensus, JudgeRun, RegressionSet, SetItems
from workbench.domain.rubric import Criterion
from workbench.domain.verdict import Verdict
from workbench.formats import limits
from workbench.formats.paths import Opener, opener

FORMAT = "judge-workbench-regression-set"
FORMAT_VERSION = 1
_SETTINGS = ("notice", "hand_picked", "high_stakes", "shown_metadata")
_RESTORE = "Restore it from version control, or freeze it again."
# Editors and diff tools take these for line ends, which would split a record.
_LINE_BREAKS = {chr(code).encode(): b"\\u%04x" % code for code in (0x85, 0x2028, 0x2029)}
_HEADER_BYTES = 4_096
_ITEM = TypeAdapter(Item)
Span = tuple[int, int]
"""Where a line starts in the file, and its length."""


def write_set(frozen: RegressionSet, file: IO[bytes]) -> str:
    """Return the set's hash. The same content always gives the same bytes."""
    digest, size = hashlib.sha256(), 0

    def write(record: dict[str, Any]) -> None:
        nonlocal size
        line = json.dumps(record, ensure_ascii=False).encode() + b"\n"
        for character, escape in _LINE_BREAKS.items():
            line = line.replace(character, escape)
        # The extra byte is for a checkout that ends lines with CRLF.
        size += len(line) + 1
        limits.check_set_size(size, "The regression set")
        digest.update(line)
        file.write(line)

    for record in _records(frozen):
        write(record)
    write({"sha256": (sha256 := digest.hexdigest())})
    return sha256


def read_set(source: Path | bytes, name: str) -> RegressionSet:
    return open_set(opener(source, name, limits.check_set_size), name)


def open_set(open_bytes: Opener, name: str) -> RegressionSet:
    """Verify the whole file. The items' text stays in it, and is read when it is needed."""
    with open_bytes() as file:
        _check_header(file.read(_HEADER_BYTES), name)
    _check_hash(open_bytes, name)
    try:
        return _assemble(open_bytes)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise WorkbenchError(
            f"{name} holds records that freezing never writes. {_RESTORE}"
        ) from error


def _lines(open_bytes: Opener) -> Iterator[tuple[Span, bytes]]:
    # In Latin-1 a character is a byte, so this only splits at any kind of line end.
    with open_bytes() as file, io.TextIOWrapper(file, "latin-1", newline="") as text:
        start = 0
        for line in text:
            yield (start, len(line)), line.encode("latin-1").rstrip(b"\r\n").removeprefix(BOM_UTF8)
            start += len(line)


def _check_header(start: bytes, name: str) -> None:
    lines = start.removeprefix(BOM_UTF8).splitlines()
    header = _object(lines[0]) if lines else {}
    if header.get("format") != FORMAT:
        if any(FORMAT.encode() in line for line in lines[:5]):
            raise WorkbenchError(f"{name} has been edited or cut short in its header. {_RESTORE}")
        raise WorkbenchError(f"{name} is not a regression set. Make one with workbench freeze.")
    version = header.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise WorkbenchError(
            f"{name} is in a newer format, {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade Judge Workbench."
        )


def _check_hash(open_bytes: Opener, name: str) -> None:
    digest, lines = hashlib.sha256(), (line for _, line in _lines(open_bytes))
    for line in lines:
        if line.startswith(b'{"sha256"'):
            break
        digest.update(line + b"\n")
    else:
        raise WorkbenchError(
            f"{name} is truncated: its last line, the hash, is missing or cut. {_RESTORE}"
        )
    if _object(line).get("sha256") != digest.hexdigest() or any(map(bytes.strip, lines)):
        raise WorkbenchError(
            f"{name} has been edited or truncated since it was frozen: its hash does not match. "
            + _RESTORE
        )


def _object(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _records(frozen: RegressionSet) -> Iterator[dict[str, Any]]:
    run = frozen.baseline
    yield {"format": FORMAT, "format_version": FORMAT_VERSION}
    # Left out unless true, so that a set which was frozen without it keeps its bytes.
    pilot = {"is_pilot": True} if frozen.is_pilot else {}
    yield {"settings": {name: getattr(frozen, name) for name in _SETTINGS} | pilot}
    # The order of a criterion's answers has a meaning, so its keys alone are left unsorted.
    yield from ({"criterion": {"name": each.name, **each.to_spec()}} for each in run.rubric)
    judge = {"name": run.name, "version": run.version}
    yield {"judge": judge | _sorted({"definition": run.definition, "sources": run.sources})}
    yield from ({"policy": _policy(policy)} for policy in frozen.policies)

    about: dict[str, list[dict[str, Any]]] = defaultdict(list)
    labels = (replace(each, criterion_version=None, labelled_at=None) for each in frozen.labels)
    for label in sorted(labels, key=lambda each: (each.criterion, each.final, each.annotator)):
        about[label.item_id].append({"label": _given(label, keep=("annotator",))})
    for agreed in sorted(frozen.consensus, key=lambda each: each.criterion):
        about[agreed.item_id].append({"consensus": asdict(agreed)})
    for verdict in sorted(run.verdicts, key=lambda v: (v.criterion, v.repeat, v.order or "")):
        about[verdict.item_id].append({"verdict": _given(replace(verdict, details={}))})
    for item in frozen.items.read(sorted(each.id for each in frozen.items.outlines)):
        fields = _given(replace(item, metadata=_sorted(item.metadata), made_id=None), TEXT_ROLES)
        yield {"item": fields | ({"held_out": True} if item.id in frozen.held_out else {})}
        yield from about[item.id]


def _policy(policy: Policy) -> dict[str, Any]:
    """A key is left out where its absence says the same, so that a set keeps its first hash."""
    fields = policy.to_json()
    if not policy.on_trial:
        del fields["on_trial"]
    for side, key in product((fields["accept"], fields["reject"]), ("method", "lapse")):
        if Side.from_json({k: side[k] for k in side.keys() - {key}}) == Side.from_json(side):
            del side[key]
    return fields


def _given(value: Any, keep: tuple[str, ...] = ()) -> dict[str, Any]:
    """A dataclass's fields without the empty ones, unless in `keep` empty text has a meaning."""
    return {
        name: field
        for name in value.__dataclass_fields__
        if (field := getattr(value, name)) not in (None, "", {}) or (name in keep and field == "")
    }


def _sorted(value: dict[str, Any]) -> dict[str, Any]:
    return dict(sorted(value.items()))


def _assemble(open_bytes: Opener) -> RegressionSet:
    found: dict[str, list[Any]] = defaultdict(list)
    spans: dict[str, Span] = {}
    for span, line in islice(_lines(open_bytes), 1, None):
        if line.strip():
            [(kind, fields)] = json.loads(line).items()
            if kind == "item":
                spans[_ITEM.validate_python(fields).id] = span
                fields = {key: fields[key] for key in fields.keys() - {*TEXT_ROLES, "metadata"}}
            found[kind].append(fields)
    [judge], [settings] = found["judge"], found["settings"]
    rubric = [Criterion.from_spec(spec.pop("name"), spec) for spec in found["criterion"]]
    verdicts = TypeAdapter(list[Verdict]).validate_python(found["verdict"])
    labels = [{"label": None, **fields} for fields in found["label"]]
    outlines = list(map(_ITEM.validate_python, found["item"]))
    frozen = RegressionSet(
        baseline=JudgeRun(**judge, rubric=rubric, verdicts=verdicts),
        policies=[Policy.from_json(fields) for fields in found["policy"]],
        items=SetItems(outlines, partial(_read_items, open_bytes, spans)),
        held_out=frozenset(fields["id"] for fields in found["item"] if fields.get("held_out")),
        labels=TypeAdapter(list[Label]).validate_python(labels),
        consensus=TypeAdapter(list[Consensus]).validate_python(found["consensus"]),
        **settings | {"shown_metadata": tuple(settings["shown_metadata"])},
    )
    _check_references(frozen)
    return frozen


def _read_items(open_bytes: Opener, spans: dict[str, Span], ids: Iterable[str]) -> Iterator[Item]:
    with open_bytes() as file:
        for start, length in map(spans.__getitem__, ids):
            file.seek(start)
            yield _ITEM.validate_python(json.loads(file.read(length))["item"])


def _check_references(frozen: RegressionSet) -> None:
    ids = {item.id for item in frozen.items.outlines}
    offered = {each.name: (*each.labels, None) for each in frozen.baseline.rubric}
    for answers in (frozen.labels, frozen.consensus, frozen.baseline.verdicts):
        for answer in answers:
            if answer.item_id not in ids or answer.label not in offered[answer.criterion]:
                raise ValueError(answer)
