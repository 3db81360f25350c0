"""The controls with which a lead confirms what each column of a file is."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from workbench.domain.item import encodable
from workbench.domain.phrases import in_words
from workbench.domain.rubric import Criterion
from workbench.formats.layout import Layout, lay_out
from workbench.formats.quoting import quote
from workbench.formats.records.cells import is_blank
from workbench.formats.records.hints import likely_columns, names_an_answer
from workbench.formats.records.items import GIVEN_ID
from workbench.formats.records.mapping import Choices, Part, map_columns
from workbench.formats.records.wide import holds_labels
from workbench.formats.roles import ANSWER_ROLES, ROLES, RowKind, fold
from workbench.formats.spreadsheet import cell_text
from workbench.formats.tables.table import JOINER
from workbench.web import text, visit
from workbench.web.views.data.answers import GIVES_TITLES, pick_answers
from workbench.workflows.contents import count_contents
from workbench.workflows.importing.releases import renamed_systems

_NONE, _VERSION = "(none)", "criterion_version"
_NO_ID = (
    "With no Id column, each item gets an id made from its text. If labels or verdicts will come "
    "in another file, as they may for a check in CI, choose the column that they will refer to."
)
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 5, 40, 200
_NAMED, _ROWS_KEYED = 12, 5_000
_IDS, _KEY = ("id", "item_id"), "(key)"
_SINGLE, _PAIR = ("output", "system"), ("output_a", "output_b", "system_a", "system_b")
_RARE = {"final", "blind", "criterion_version", "labelled_at", "judge_version"}
_RARE |= {"order", "repeat", "status", "model", "details"}
_HELP = {
    "id": "Labels and verdicts refer to it. Without one, it is made from the text.",
    "task": "What the system was asked.",
    "context": "What the system was given to answer from.",
    "reference": "An answer known to be good.",
    "system": "What wrote the output. Annotators and judges never see it.",
    "group": "Shared by the outputs for one prompt.",
    "weight": "1 / the chance of being sampled, if these items were drawn from more.",
    "probability": "The chance of yes, of output A or of a pass, whatever the label.",
    "confidence": "How sure the judge was of its own label, whichever that was.",
    "level": "A place on the criterion's scale, which may be fractional.",
    "score": "Any other number, higher being better.",
    "order": "Which output of a pair the judge saw first: ab or ba.",
}


def confirm_columns(
    guess: Layout,
    criteria: Sequence[Criterion],
    key: str,
    *,
    with_answers: bool,
    recalled: Choices | None = None,
) -> Choices:
    """Show the recognised mapping for the lead to correct. A `recalled` one needs no hints."""
    part, is_wide = guess.parts[0], None
    beside = [] if guess.source else [each for each in guess.parts[1:] if not each.is_wide]
    if not guess.source and (part.holds is not RowKind.ITEMS or beside):
        # A column headed "Grade" is nobody's name.
        is_named = bool(guess.answers) or not all(map(names_an_answer, guess.unclaimed))
        label = "Each person or judge has a column of their own"
        with_answers = is_wide = st.toggle(label, with_answers and is_named, key=f"{key}_wide")
    if with_answers and part.holds is not RowKind.ITEMS:
        ids = {role: column for role, column in part.columns.items() if role == "item_id"}
        part = replace(part, is_wide=True, columns=ids)
    elif part.is_wide and not guess.source:
        part = map_columns(part.holds, part.table, Choices())
    roles = ("item_id",) if part.is_wide else ROLES[part.holds]
    hinted = part if guess.source or recalled else _with_hints(guess, part, roles, criteria)
    columns = _pick_roles(hinted if guess.source else _unless_unsigned(hinted), roles, key)
    if columns.get("id") == "":
        text.aside(_NO_ID)
    if guess.source:
        # An adapter has settled the rest, in columns that the file itself may not have.
        columns = {role: c for role, c in columns.items() if c != part.columns.get(role, "")}
        columns = {**(recalled.columns if recalled else {}), **columns}
    elif len(beside) == 1 and not with_answers:
        [part] = beside
        roles = tuple(role for role in ROLES[part.holds] if role not in ("item_id", "system"))
        text.prose(f"Each row also holds a {part.holds[:-1]}.")
        hinted = _unless_unsigned(_with_hints(guess, part, roles, criteria))
        columns |= _pick_roles(hinted, roles, key)
    constants = _constants(guess, part, columns, criteria, key) | _system(guess, columns, key)
    answers: dict[str, str] = {}
    metadata: set[str] = set()
    if with_answers:
        if not guess.is_sheet:
            holds = None if part.holds is RowKind.ITEMS else part.holds
            guess = lay_out([part.table], holds, criteria, Choices(is_wide=True))
        used = {GIVEN_ID, *replace(part, columns=columns).paths}
        others = [column for column in part.table.columns if column not in used]
        answers, metadata = pick_answers(guess, others, criteria, key, hints=not recalled)
    # With no column of versions the lead is asked, where an empty one would mean the current.
    if columns.get(_VERSION) == "":
        del columns[_VERSION]
        metadata |= {part.columns[_VERSION]} if _VERSION in part.columns else set()
    metadata |= (recalled or Choices()).metadata - {*columns.values(), *answers.values()}
    return Choices(columns | answers, constants, metadata=metadata, is_wide=is_wide)


def show_preview(layout: Layout) -> None:
    """The first rows, each column headed by the role that it will have."""
    part = layout.parts[0]
    roles = {column: _title(role) for role, column in reversed([*part.columns.items()])}
    for column, answer in layout.answers.items():
        roles[column] = GIVES_TITLES[answer.gives]
    paths = [path for path in dict.fromkeys([*part.table.columns, *roles]) if path != GIVEN_ID]
    rows = part.table.head(_PREVIEW_ROWS)
    preview = {
        path if fold(roles.get(path, path)) == fold(path) else f"{path} → {roles[path]}": [
            cell_text(part.table.getter(path)(row))[:_PREVIEW_CHARACTERS] for row in rows
        ]
        for path in sorted(paths, key=lambda path: path not in roles)[:_PREVIEW_COLUMNS]
    }
    st.dataframe(pd.DataFrame(preview).map(encodable), hide_index=True)


def show_metadata(layout: Layout) -> None:
    """Name the columns with no role, since the preview may have no room for them."""
    part = layout.parts[0]
    used = {*part.ignored, *(c for each in layout.parts for c in each.paths)}
    left = [
        c for c in part.table.columns if not any(u.partition(".")[0] == c or u == c for u in used)
    ]
    if left and part.holds is RowKind.ITEMS and not layout.source:
        more = [f"{len(left) - _NAMED:,} more"] * (len(left) > _NAMED)
        named = in_words([*map(quote, left[:_NAMED]), *more])
        text.aside(f"Kept as metadata, which annotators and judges do not see: {named}.")


def _with_hints(
    guess: Layout, part: Part, roles: Sequence[str], criteria: Sequence[Criterion]
) -> Part:
    is_long = part.holds is not RowKind.ITEMS and not part.is_wide
    others = [p for p in guess.parts if not (is_long and p.is_wide)]
    taken = {c for p in (part, *others) for c in p.columns.values()}
    taken |= set() if is_long else {*guess.answers, *guess.unclaimed}
    is_pair = part.has("output_a") or part.has("output_b")
    filled = {*part.ambiguous, *(role for role, c in part.columns.items() if c != GIVEN_ID)}
    unfilled = set(roles) - filled
    free = [column for column in part.table.columns if column not in taken]
    hints = likely_columns(part.table, unfilled - {"output"} if is_pair else unfilled, free)
    if is_long and {*filled, *hints}.isdisjoint(ANSWER_ROLES):
        named = [c for c in free if names_an_answer(c)]
        likely = named or [c for c in free if holds_labels(part.table, c, criteria)]
        if len(likely) == 1:
            hints["label"] = likely[0]
    return replace(part, columns={**part.columns, **hints})


def _unless_unsigned(part: Part) -> Part:
    """Our own sheet may come back with no annotator, and the form must then ask for a name."""
    columns = dict(part.columns)
    if (who := columns.get("annotator")) and all(map(is_blank, part.table.values(who))):
        del columns["annotator"]
    return replace(part, columns=columns)


def _title(role: str) -> str:
    words = role.replace("_", " ").capitalize()
    return words[:-1] + words[-1].upper() if role in _PAIR else words


def _pick_roles(part: Part, roles: Sequence[str], key: str) -> dict[str, str]:
    hidden: Sequence[str] = ()
    if part.holds is RowKind.ITEMS and not (part.has("output") and part.has("output_a")):
        is_pair = part.has("output_a") or part.has("output_b")
        is_pair = st.toggle("Each row is a pair of outputs to compare", is_pair, key=f"{key}_pair")
        hidden = _SINGLE if is_pair else _PAIR
    shown = [role for role in roles if role not in hidden]
    seldom = _RARE if part.holds is RowKind.ITEMS else _RARE | {"system"}
    rare = [r for r in shown if r in seldom and not part.has(r) and r not in part.ambiguous]
    picked = _pickers(part, [role for role in shown if role not in rare], key)
    if rare:
        with st.expander("More roles"):
            picked |= _pickers(part, rare, key)
    return picked | dict.fromkeys(hidden, "")


def _pickers(part: Part, roles: Sequence[str], key: str) -> dict[str, str]:
    options = [_NONE, *(path for path in part.table.paths() if path != GIVEN_ID)]
    picked: dict[str, str] = {}
    id_role = next((role for role in roles if role in _IDS), None)
    guessed_key = _guessed_key(part, id_role) if id_role else []
    slots = [slot for role in roles for slot in ((role, _KEY) if role == id_role else (role,))]
    for start in range(0, len(slots), 4):
        places = st.container(key=f"roles_{key}_{slots[start]}").columns(4)
        for role, place in zip(slots[start : start + 4], places, strict=False):
            if role == _KEY:
                more = place.multiselect(
                    "Together with",
                    options[1:],
                    [column for column in guessed_key[1:] if column in options],
                    placeholder="Nothing",
                    help="Where several columns name an item together, such as id and system.",
                    key=f"{key}_{id_role}_with",
                )
                if id_role and picked.get(id_role):
                    picked[id_role] = JOINER.join(dict.fromkeys([picked[id_role], *more]))
                continue
            guessed = guessed_key[0] if role == id_role and guessed_key else part.columns.get(role)
            index = options.index(guessed) if guessed in options else 0
            column = place.selectbox(
                _title(role),
                options,
                index=None if role in part.ambiguous else index,
                placeholder=" or ".join(part.ambiguous.get(role, ())),
                help=_HELP.get(role),
                accept_new_options=True,
                key=f"{key}_{role}",
            )
            # A role left undecided stays ambiguous, and the import will ask about it.
            if column is not None:
                picked[role] = "" if column == _NONE else column
    return picked


def _guessed_key(part: Part, role: str) -> list[str]:
    """The columns of the id, with the system's where the same id comes with several systems."""
    path, table = part.columns.get(role), part.table
    if path is None or path == GIVEN_ID:
        return []
    # A renamed release's answers are told apart by their system's role.
    is_renamed = part.holds is not RowKind.ITEMS and visit.cached(renamed_systems)
    if (system := part.columns.get("system")) and not is_renamed:
        getters = table.getter(path), table.getter(system)
        pairs = {tuple(cell_text(get(row)) for get in getters) for row in table.head(_ROWS_KEYED)}
        if len({item_id for item_id, _ in pairs if item_id}) < sum(bool(p[0]) for p in pairs):
            return [path, system]
    return table.key_columns(path) or [path]


def _is_partly_signed(part: Part, columns: dict[str, str]) -> bool:
    if not (columns.get("annotator") and columns.get("label")) or columns.get("final"):
        return False
    who, label = (part.table.getter(columns[role]) for role in ("annotator", "label"))
    return any(
        is_blank(who(row)) and not is_blank(label(row)) for row in part.table.head(_ROWS_KEYED)
    )


def _constants(
    guess: Layout, part: Part, columns: dict[str, str], criteria: Sequence[Criterion], key: str
) -> dict[str, str]:
    """What is the same in every row, where no column says it."""
    lacks = {role for role in ROLES[part.holds] if not columns.get(role, part.columns.get(role))}
    constants = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if "criterion" in lacks and criteria[1:] and not part.is_wide:
            names = [criterion.name for criterion in criteria]
            constants["criterion"] = st.selectbox(
                "Every row answers", names, index=None, key=f"{key}_asked", width=240
            )
        if not part.is_wide and _is_partly_signed(part, columns):
            label = "Who gave the labels that name nobody"
            constants["annotator"] = st.text_input(label, key=f"{key}_unsigned", width=300)
        for role in lacks & {"annotator", "judge"} if not part.is_wide else ():
            constants[role] = st.text_input(f"Name of the {role}", key=f"{key}_who", width=240)
        unversioned = (
            p.holds is RowKind.VERDICTS and not p.has("judge_version") for p in guess.parts
        )
        if any(unversioned) and visit.cached(count_contents)[RowKind.VERDICTS]:
            constants["judge_version"] = st.text_input(
                "Name for this version of the judge",
                help="Needed only when the study has other verdicts under the same judge's name.",
                key=f"{key}_version",
                width=280,
            )
        if "final" in lacks and not part.is_wide:
            about = "They settle disputes, and need no annotator."
            is_final = st.checkbox(
                "These are adjudicated labels: gold, or already settled",
                help=about,
                key=f"{key}_all_final",
            )
            constants["final"] = "yes" if is_final else ""
    return {role: value for role, value in constants.items() if value}


def _system(guess: Layout, columns: dict[str, str], key: str) -> dict[str, str]:
    """The release that a whole file is from, or about."""
    first, name = guess.parts[0], None
    chosen = {**first.columns, **columns}
    if first.holds is not RowKind.ITEMS:
        if not chosen.get("system") and (names := visit.cached(renamed_systems)):
            name = st.selectbox(
                "The system that these answers are about",
                names,
                index=None,
                placeholder="Whichever has the file's very ids",
                key=f"{key}_about_system",
                width=380,
            )
    elif not chosen.get("system") and not chosen.get("output_a"):
        name = st.text_input(
            "Name of the system or release (optional)",
            help="To compare it with another. Its ids may be the same as the last release's.",
            key=f"{key}_system_name",
            width=380,
        ).strip()
    return {"system": name} if name else {}
