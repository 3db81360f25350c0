"""Working out what a file holds, and where."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from workbench.domain.errors import WorkbenchError
from workbench.domain.left_out import LeftOut, Omission, Reason
from workbench.domain.rubric import Criterion
from workbench.formats import label_sheet
from workbench.formats.quoting import quote
from workbench.formats.records import wide
from workbench.formats.records.given_ids import with_ids
from workbench.formats.records.hints import (
    is_counter,
)
from workbench.formats.records.items import GIVEN_ID
from workbench.formats.records.lists import split_lists, with_listed_output
from workbench.formats.records.long import ABOUT, holds_items, long_parts, repeats
from workbench.formats.records.mapping import (
    Choices,
    Part,
    could_hold,
    left_out_of,
    map_columns,
    version_role,
)
from workbench.formats.records.wide import AnswerColumn
from workbench.formats.roles import ROLES, RowKind
from workbench.formats.sheets import by_kind, pick_sheet
from workbench.formats.study_sheets import StudySheets, read_study_sheets
from workbench.formats.tables.table import Table
from workbench.formats.tools import (
    inspect_log,
    label_studio,
    label_studio_table,
    mechanical_turk,
    openai_batch,
    openai_chat,
    preferences,
    system_one,
    traces,
)

_TOOLS = {
    "a Label Studio export": label_studio.adapt,
    "a Label Studio table": label_studio_table.adapt,
    "a Mechanical Turk batch": mechanical_turk.adapt,
    "an Inspect log": inspect_log.adapt,
    "OpenAI Batch output": openai_batch.adapt,
    **traces.READERS,
}
_ALL_ROLES = dict.fromkeys(role for roles in ROLES.values() for role in roles)
UNREAD = Reason("column_unread", "column", "only columns with a role are read")
UNASKED = {
    kind: Reason(f"{kind}_unasked", kind[:-1], "you asked for another kind of row")
    for kind in RowKind
}


@dataclass(frozen=True)
class Layout:
    parts: list[Part]
    source: str | None = None
    """What the file is, if it is not one plain table."""
    answers: dict[str, AnswerColumn] = field(default_factory=dict)
    """The columns of a wide sheet that hold someone's answers."""
    unclaimed: list[str] = field(default_factory=list)
    """Columns that look like answers, though nothing says whose."""
    others: list[RowKind] = field(default_factory=list)
    """What the file holds besides that which was asked for."""
    is_sheet: bool = False
    """It is one table, in which any column might hold someone's answers."""
    study: StudySheets | None = None
    """The criteria and settings that a workbook of a whole study brings."""
    unasked: tuple[Omission, ...] = ()
    """The rows of `others`, where they have tables of their own."""

    @property
    def left_out(self) -> list[Omission]:
        return [*left_out_of(self.parts), *self.unasked]


def lay_out(
    tables: Sequence[Table], holds: RowKind | None, criteria: Sequence[Criterion], choices: Choices
) -> Layout:
    """Map the columns of a file, to read one kind of row from it or, with None, all it has."""
    choices = _checked(choices, criteria)
    is_whole = tables[0].is_document and choices.sheet is None
    if is_whole and (found := _of_a_tool(tables[0], holds, criteria, choices)):
        return found
    named = by_kind(tables) if choices.sheet is None else {}
    if len(named) > 1 and holds in (None, *named):
        layout = _of_tables(named, holds, choices, "a file with a table for each kind of row")
        return layout if holds else replace(layout, study=read_study_sheets(tables))
    table = pick_sheet(tables, holds, choices)
    if choices.split:
        table, choices = split_lists(table, choices), with_listed_output(table, choices)
    if found := _of_a_tool(table, holds, criteria, choices):
        return found
    if pairs := preferences.as_pairs(table, holds, criteria, choices):
        # Its labels name places, so its items always come too, and are held to the stored ones.
        places = "" if choices.keeps_places else ", read as pairs in shuffled places"
        layout = _of_one_table(pairs, None, criteria, choices)
        parts = layout.parts[:1] if preferences.why_unlabelled(holds, criteria) else layout.parts
        return replace(layout, parts=parts, source=f"preference data{places}")
    table = openai_chat.with_outputs(table, choices)
    layout = _of_one_table(table, holds, criteria, choices)
    kinds = [kind for kind in RowKind if any(part.holds is kind for part in layout.parts)]
    if holds is RowKind.LABELS and label_sheet.is_label_sheet(table) and holds in kinds:
        # Its other columns were the study's to begin with, so nothing is left out.
        return replace(layout, parts=[part for part in layout.parts if part.holds is holds])
    if wanted := [part for part in layout.parts if holds in (None, part.holds)]:
        others = [kind for kind in kinds if holds not in (None, kind)]
        answers = {c: a for c, a in layout.answers.items() if holds in (None, a.owner[0])}
        return replace(layout, parts=_naming_unread(wanted), answers=answers, others=others)
    # Reading this part will name the columns that it lacks.
    likeliest = next((kind for kind in RowKind if could_hold(table, kind)), RowKind.ITEMS)
    return replace(layout, parts=[map_columns(holds or likeliest, table, choices)])


def _of_a_tool(
    table: Table, holds: RowKind | None, criteria: Sequence[Criterion], choices: Choices
) -> Layout | None:
    if holds is None and openai_batch.is_batch(table):
        raise WorkbenchError(
            f"{table.name} is OpenAI Batch output, whose replies may be outputs or a judge's "
            "answers. Import it as items or as verdicts."
        )
    for source, adapt in _TOOLS.items():
        if (adapted := adapt(table, criteria, choices)) is not None:
            if not adapted or holds not in (None, *adapted):
                raise WorkbenchError(f"{table.name} is {source} with no {holds or 'rows'} in it.")
            if holds is None and not criteria and source in traces.READERS:
                adapted = traces.without_scores(adapted)
            paths = {role: path.removeprefix("data.") for role, path in choices.columns.items()}
            layout = _of_tables(adapted, holds, replace(choices, columns=paths), source)
            # A batch's replies are one kind of row or the other.
            return replace(layout, unasked=()) if openai_batch.is_batch(table) else layout
    return None


def is_a_tools(table: Table, criteria: Sequence[Criterion]) -> bool:
    """Whether another tool wrote it, whose reader knows where the rows are."""
    try:
        return _of_a_tool(table, None, criteria, Choices()) is not None
    except WorkbenchError:
        return True


def _naming_unread(parts: list[Part]) -> list[Part]:
    """Beside items, a column with no role is their metadata. Beside answers alone it is lost."""
    first, unread = parts[0], LeftOut()
    if first.holds is not RowKind.ITEMS and all(part.table is first.table for part in parts):
        read = {GIVEN_ID, *(path for part in parts for path in part.paths)}
        read |= {path.partition(".")[0] for path in read}
        for column in first.table.columns:
            unread.add(UNREAD, count=int(column not in read), name=column)
    table = replace(first.table, left_out=(*first.table.left_out, *unread))
    return [replace(first, table=table), *parts[1:]] if unread else parts


def _checked(choices: Choices, criteria: Sequence[Criterion]) -> Choices:
    """With only known roles, and each criterion's version under the role that readers look for."""
    versions = {version_role(each.name): str(each.version) for each in criteria}
    spelled = {role.casefold(): role for role in versions}
    constants = {spelled.get(role.casefold(), role): v for role, v in choices.constants.items()}
    unknown = [role for role in choices.columns if not AnswerColumn.from_role(role, criteria)]
    unknown += [role for role in constants if not role.startswith(version_role(""))]
    for role in unknown:
        if role not in _ALL_ROLES:
            raise WorkbenchError(
                f"There is no role {quote(role)}. The roles: {', '.join(_ALL_ROLES)}; and for "
                "a column of one person's or judge's answers, annotator:NAME or judge:NAME."
            )
    # To leave the versions out is to say that every row answers the current text.
    if choices.columns.get("criterion_version") == "" and "criterion_version" not in constants:
        constants = versions | constants
    return replace(choices, constants=constants)


def _of_tables(
    tables: dict[RowKind, Table], holds: RowKind | None, choices: Choices, source: str
) -> Layout:
    filled = [kind for kind in RowKind if kind in tables and tables[kind].head(1)]
    kinds = [holds] if holds else filled or list(tables)
    parts = [map_columns(kind, tables[kind], choices) for kind in kinds]
    others = [kind for kind in filled if kind not in kinds]
    unasked = (Omission(UNASKED[kind], sum(1 for _ in tables[kind].rows())) for kind in others)
    return Layout(parts, source, others=others, unasked=tuple(unasked))


def _of_one_table(
    table: Table, holds: RowKind | None, criteria: Sequence[Criterion], choices: Choices
) -> Layout:
    """All that one table holds: items, answers in rows of their own, or answers in columns."""
    if given_id := choices.columns.get("id", choices.columns.get("item_id")):
        choices = replace(choices, columns={"id": given_id, "item_id": given_id, **choices.columns})
    typed = system_one.answer_columns(table, choices)
    items = map_columns(RowKind.ITEMS, table, choices, reserved=typed)
    has_items = holds_items(items, choices)
    long = [] if typed else long_parts(items, holds, criteria, choices)
    taken = {*typed, *items.paths, *choices.metadata}
    free = [c for c in table.columns if not (long or c in taken or c.startswith("metadata."))]
    answers = wide.answer_columns(table, free, criteria, choices)
    asked = map_columns(RowKind.LABELS, table, choices).columns
    # Items that are imported with their answers say for themselves whose they are.
    brings_items = has_items and holds in (None, RowKind.ITEMS)
    roles = ABOUT[1:] if brings_items else (*ABOUT[1:], "system")
    about = {role: asked[role] for role in roles if role in asked and answers}
    used = {*typed, *answers, *about.values(), *(c for part in long for c in part.columns.values())}
    used |= {*label_sheet.GUIDE} & {*table.columns} if long else set()
    if has_items and used:
        beside = with_ids(replace(items, ignored=frozenset(used)), long)
        # Read for its items alone, a sheet keeps its answers as metadata, if each has one row.
        if holds is not RowKind.ITEMS or (long and repeats(beside, ["id"])):
            items = beside
    about |= {"item_id": items.columns["id"]} if "id" in items.columns else {}
    long = [part.without("system") for part in long] if brings_items else long
    parts = [_beside(items, part) if has_items else part for part in long]
    parts += wide.wide_parts(items.table, about, answers, choices)
    if typed:
        lines = map_columns(RowKind.VERDICTS, table, choices, reserved=set(answers))
        lines = replace(_beside(items, lines), is_wide=True) if has_items else lines
        is_wanted = holds in (None, RowKind.VERDICTS)
        parts.append(system_one.verdict_part(lines, criteria, choices) if is_wanted else lines)
    others = [c for c in free if c not in used and not is_counter(c)]
    unclaimed = [column for column in others if wide.holds_labels(table, column, criteria)]
    source = "a table of System One answers" if typed else None
    parts = [items, *parts] if has_items else parts
    return Layout(parts, source, answers, unclaimed, is_sheet=not long)


def _beside(items: Part, answers: Part) -> Part:
    """Answers about the item in their own row."""
    ids = {"item_id": items.columns["id"]} if items.has("id") else {}
    return replace(answers, table=items.table, columns={**answers.columns, **ids})
