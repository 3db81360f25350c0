"""The settings of rules and blends."""

import json
import math

import streamlit as st
from babel import Locale, UnknownLocaleError
from babel.numbers import format_decimal

from workbench.domain.judge import split_reference
from workbench.web import text, visit
from workbench.web.views.judges.fields import Fields
from workbench.workflows.judging.blends import scores_to_rescale
from workbench.workflows.judging.overview import standings

_BLENDS = {
    "rouge_l": "70% a judge, 30% ROUGE-L",
    "numbers": "50% a judge, 50% numbers",
    None: "Weights of your own",
}
_LOCALES = ("en_US", "en_IN", "pt_BR", "es_ES", "es_MX", "fr_FR", "de_DE", "de_CH", "ja_JP")


def numbers(fields: Fields) -> None:
    earlier = ((standing.judge.definition or {}) for standing in visit.cached(standings))
    known = next(filter(None, (each.get("locale") for each in (fields.draft, *earlier))), None)
    offered = list(dict.fromkeys(filter(None, [known, *_LOCALES])))
    fields.settings["locale"] = st.selectbox(
        "How numbers are written",
        offered,
        0 if known else None,
        _locale_title,
        placeholder="Choose, or type a locale such as nl_NL",
        help="1.705 is under two in English, and over a thousand in Portuguese.",
        accept_new_options=True,
        key=fields.key("locale"),
    )
    if not fields.settings["locale"]:
        fields.problems.append("Choose how numbers are written, and the judge can be run.")


def _locale_title(name: str) -> str:
    try:
        locale = Locale.parse(name)
    except (ValueError, UnknownLocaleError):
        return name
    return f"{locale.english_name}: {format_decimal(1234567.8, locale=locale)}"


def exact(fields: Fields) -> None:
    fields.switch("ignore_case", "Ignore upper and lower case", True)
    fields.switch("negate", "Fail the outputs that match")


def contains(fields: Fields) -> None:
    fields.lines("values", "Texts to look for, one a line", placeholder="The item's reference")
    exact(fields)


def one_of(fields: Fields) -> None:
    fields.lines("values", "Allowed outputs, one a line")
    exact(fields)


def valid_json(fields: Fields) -> None:
    if "schema" in fields.draft:
        fields.draft = {"schema": json.dumps(fields.draft["schema"], ensure_ascii=False, indent=2)}
    fields.long_text("schema", "JSON Schema (optional)", height=160)


def blend(fields: Fields) -> None:
    judges = [standing.judge for standing in visit.cached(standings)]
    # People mean to blend a model, run here or elsewhere, and seldom a rule or another blend.
    judges.sort(key=lambda judge: (judge.kind == "blend", bool(judge.kind) and not judge.model))
    pinned = [*fields.draft.get("weights", {}), *filter(None, [fields.draft.get("judge")])]
    names = list(dict.fromkeys([*(judge.name for judge in judges), *pinned]))
    if not names:
        fields.problems.append("A blend reuses other judges' verdicts, so run one of them first.")
        return
    preset = fields.pick("preset", "Weights", _BLENDS)
    if preset:
        source = fields.pick("judge", "Judge to blend", {name: name for name in names})
        _ask_ranges(fields, [source])
        if preset == "numbers":
            numbers(fields)
        return
    written = fields.draft.get("weights", {})
    chosen = st.multiselect("Judges to blend", names, list(written), key=fields.key("weights"))
    fields.settings["weights"] = {
        name: st.number_input(
            f"Weight of {text.plain(name)}",
            value=float(written.get(name, 1)),
            step=0.1,
            key=fields.key(f"weight_{name}"),
        )
        for name in chosen
    }
    _ask_ranges(fields, chosen)
    if len(chosen) < 2:
        fields.problems.append("Choose two judges or more.")


def _ask_ranges(fields: Fields, sources: list[str]) -> None:
    written, ranges = fields.draft.get("ranges", {}), {}
    for source in sources:
        if seen := visit.cached(scores_to_rescale, source):
            start = written.get(source, (math.floor(seen[0]), math.ceil(seen[1])))
            ranges[source] = _ask_range(fields, source, seen, start)
        elif source in written:
            ranges[source] = written[source]
    fields.settings["ranges"] = ranges or None


def _ask_range(
    fields: Fields, source: str, seen: tuple[float, float], start: tuple[float, float]
) -> list[float]:
    span = f"{split_reference(source)[0]} gave scores from {seen[0]:g} to {seen[1]:g}"
    text.prose(f"{span}. The blend counts its lowest possible score as 0, and its highest as 1.")
    with st.container(horizontal=True):
        ends = [
            st.number_input(
                f"{end} possible score",
                value=float(value),
                step=1.0,
                format="%.15g",
                key=fields.key(f"{end}_{source}"),
                width=200,
            )
            for end, value in zip(("Lowest", "Highest"), start, strict=True)
        ]
    if ends[0] > seen[0] or ends[1] < seen[1]:
        fields.problems.append(f"{span}, so its range must hold both.")
    return ends
