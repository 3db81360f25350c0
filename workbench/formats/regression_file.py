"""Regression sets as JSON Lines: a header, one record a line, and the hash of all above it."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from pydantic import TypeAdapter

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import TEXT_ROLES, Item
from workbench.domain.label import Label
from workbench.domain.policy import Policy
from workbench.domain.regression_set import Consensus, JudgeRun, RegressionSet
from workbench.domain.rubric import Criterion
from workbench.domain.verdict import Verdict
from workbench.formats import limits

FORMAT = "judge-workbench-regression-set"
FORMAT_VERSION = 1
_SETTINGS = ("notice", "hand_picked", "high_stakes", "shown_metadata")
_RESTORE = "Restore it from version control, or freeze it again."
# Editors and diff tools take these for line ends, which would split a record.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def write_set(frozen: RegressionSet) -> bytes:
    """The same content always gives the same bytes."""
    lines = [json.dumps(record, ensure_ascii=False) for record in _records(frozen)]
    body = "".join(f"{line}\n" for line in lines).translate(_LINE_BREAKS).encode()
    return body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode() + b"\n"


def content_hash(content: bytes) -> str:
    """The hash on the last line of a file that `read_set` accepts."""
    return json.loads(content.rstrip().rpartition(b"\n")[2])["sha256"]


def read_set(content: bytes, name: str) -> RegressionSet:
    limits.check_size(len(content), name)
    lines = content.removeprefix(b"\xef\xbb\xbf").rstrip().splitlines()
    _verify(lines, name)
    try:
        return _assemble([json.loads(line) for line in lines[:-1]])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise WorkbenchError(
            f"{name} holds records that freezing never writes. {_RESTORE}"
        ) from error


def _verify(lines: list[bytes], name: str) -> None:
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
    stated = _object(lines[-1]).get("sha256")
    if stated is None and not any(line.startswith(b'{"sha256"') for line in lines):
        raise WorkbenchError(
            f"{name} is truncated: its last line, the hash, is missing or cut. {_RESTORE}"
        )
    if stated != hashlib.sha256(b"".join(line + b"\n" for line in lines[:-1])).hexdigest():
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
    yield {"settings": {name: getattr(frozen, name) for name in _SETTINGS}}
    # The order of a criterion's answers has a meaning, so its keys alone are left unsorted.
    yield from ({"criterion": {"name": each.name, **each.to_spec()}} for each in run.rubric)
    judge = {"name": run.name, "version": run.version}
    yield {"judge": judge | _sorted({"definition": run.definition, "sources": run.sources})}
    yield from ({"policy": policy.to_json()} for policy in frozen.policies)

    about: dict[str, list[dict[str, Any]]] = defaultdict(list)
    labels = (replace(each, criterion_version=None, labelled_at=None) for each in frozen.labels)
    for label in sorted(labels, key=lambda each: (each.criterion, each.final, each.annotator)):
        about[label.item_id].append({"label": _given(label, keep=("annotator",))})
    for agreed in sorted(frozen.consensus, key=lambda each: each.criterion):
        about[agreed.item_id].append({"consensus": asdict(agreed)})
    for verdict in sorted(run.verdicts, key=lambda v: (v.criterion, v.repeat, v.order or "")):
        about[verdict.item_id].append({"verdict": _given(replace(verdict, details={}))})
    for item in sorted(frozen.items, key=lambda each: each.id):
        fields = _given(replace(item, metadata=_sorted(item.metadata)), keep=TEXT_ROLES)
        yield {"item": fields | ({"held_out": True} if item.id in frozen.held_out else {})}
        yield from about[item.id]


def _given(value: Any, keep: tuple[str, ...] = ()) -> dict[str, Any]:
    """A dataclass's fields without the empty ones, unless in `keep` empty text has a meaning."""
    return {
        name: field
        for name in value.__dataclass_fields__
        if (field := getattr(value, name)) not in (None, "", {}) or (name in keep and field == "")
    }


def _sorted(value: dict[str, Any]) -> dict[str, Any]:
    return dict(sorted(value.items()))


def _assemble(records: list[dict[str, Any]]) -> RegressionSet:
    found: dict[str, list[Any]] = defaultdict(list)
    for record in records[1:]:
        [(kind, fields)] = record.items()
        found[kind].append(fields)
    [judge], [settings] = found["judge"], found["settings"]
    rubric = [Criterion.from_spec(spec.pop("name"), spec) for spec in found["criterion"]]
    verdicts = TypeAdapter(list[Verdict]).validate_python(found["verdict"])
    labels = [{"label": None, **fields} for fields in found["label"]]
    frozen = RegressionSet(
        baseline=JudgeRun(**judge, rubric=rubric, verdicts=verdicts),
        policies=[Policy.from_json(fields) for fields in found["policy"]],
        items=TypeAdapter(list[Item]).validate_python(found["item"]),
        held_out=frozenset(fields["id"] for fields in found["item"] if fields.get("held_out")),
        labels=TypeAdapter(list[Label]).validate_python(labels),
        consensus=TypeAdapter(list[Consensus]).validate_python(found["consensus"]),
        **settings | {"shown_metadata": tuple(settings["shown_metadata"])},
    )
    _check_references(frozen)
    return frozen


def _check_references(frozen: RegressionSet) -> None:
    ids = {item.id for item in frozen.items}
    offered = {each.name: (*each.labels, None) for each in frozen.baseline.rubric}
    for answers in (frozen.labels, frozen.consensus, frozen.baseline.verdicts):
        for answer in answers:
            if answer.item_id not in ids or answer.label not in offered[answer.criterion]:
                raise ValueError(answer)
