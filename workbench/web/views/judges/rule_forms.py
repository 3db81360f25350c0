"""The settings of rules and blends."""

import json

import streamlit as st

from workbench.web import text, visit
from workbench.web.views.judges.fields import Fields
from workbench.workflows.judging.overview import standings

_BLENDS = {
    "rouge_l": "70% a judge, 30% ROUGE-L",
    "numbers": "50% a judge, 50% numbers",
    None: "Weights of your own",
}


def numbers(fields: Fields) -> None:
    fields.text(
        "locale",
        "How numbers are written",
        placeholder="en_US or pt_BR, for instance",
        help="1.705 is under two in en_US, and over a thousand in pt_BR.",
    )
    if not fields.settings["locale"]:
        fields.problems.append("Say how numbers are written, such as en_US or pt_BR.")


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
    # A model is what people mean to blend, and another blend seldom is.
    judges.sort(key=lambda judge: (judge.kind == "blend", not judge.model))
    pinned = [*fields.draft.get("weights", {}), *filter(None, [fields.draft.get("judge")])]
    names = list(dict.fromkeys([*(judge.name for judge in judges), *pinned]))
    if not names:
        fields.problems.append("A blend reuses other judges' verdicts, so run one of them first.")
        return
    preset = fields.pick("preset", "Weights", _BLENDS)
    if preset:
        fields.pick("judge", "Judge to blend", {name: name for name in names})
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
    if len(chosen) < 2:
        fields.problems.append("Choose two judges or more.")
