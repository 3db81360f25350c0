"""The settings of rules."""

import json

import streamlit as st
from babel import Locale, UnknownLocaleError
from babel.numbers import format_decimal

from workbench.web import visit
from workbench.web.views.judges.fields import Fields
from workbench.workflows.judging.overview import judge_summaries

_LOCALES = ("en_US", "en_IN", "pt_BR", "es_ES", "es_MX", "fr_FR", "de_DE", "de_CH", "ja_JP")


def numbers(fields: Fields) -> None:
    earlier = ((summary.judge.definition or {}) for summary in visit.cached(judge_summaries))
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
    if not fields.settings["values"]:
        fields.problems.append("List the allowed outputs, and the judge can be run.")
    exact(fields)


def valid_json(fields: Fields) -> None:
    if "schema" in fields.draft:
        fields.draft = {"schema": json.dumps(fields.draft["schema"], ensure_ascii=False, indent=2)}
    fields.long_text("schema", "JSON Schema (optional)", height=160)
