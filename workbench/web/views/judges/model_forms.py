"""The settings of the judges that ask a model."""

import json
from collections.abc import Mapping

import streamlit as st

from workbench.judges.kinds.chat.prompt_style import STARTING_PROMPT
from workbench.judges.kinds.chat.template import VARIABLES
from workbench.judges.kinds.entailment import DEFAULT_MODEL
from workbench.judges.kinds.served import OWN_KEY_VARIABLE, OWN_URL_VARIABLE
from workbench.judges.transport.hosts import CHAT_HOSTS, DECISIONS_HOSTS, SYSTEM_ONE_HOSTS, Host
from workbench.web import text
from workbench.web.views.judges.fields import Fields

STYLE_TITLES = {
    "rubric": "Rubric, with a rationale",
    "typed": "Typed answer, with probabilities",
    "prompt": "Your own prompt",
    "group": "Group grading",
}


def system_one(fields: Fields) -> None:
    _typed(fields, SYSTEM_ONE_HOSTS, "http://127.0.0.1:8000")


def decisions(fields: Fields) -> None:
    _typed(fields, DECISIONS_HOSTS, "http://127.0.0.1:8000/v1")


def _typed(fields: Fields, presets: Mapping[str, Host], example: str) -> None:
    _host_and_model(fields, presets, example)
    with st.expander("More settings"):
        _material(fields)
        _limits(fields)


def chat(fields: Fields) -> None:
    _host_and_model(fields, CHAT_HOSTS, "http://127.0.0.1:8000/v1")
    style = fields.pick("style", "Style", STYLE_TITLES)
    styled = fields.within(style)
    with fields.wording:
        if style == "prompt":
            variables = ", ".join(f"`{name}`" for name in VARIABLES)
            styled.long_text(
                "prompt", "Prompt", STARTING_PROMPT, height=320, help=f"Jinja: {variables}"
            )
        else:
            styled.long_text(
                "instructions", "Instructions besides the criteria (optional)", height="content"
            )
    if style == "typed":
        reason = "For a server without logprobs. Each vote is a call."
        styled.number("votes", "Votes", placeholder="None: use logprobs", help=reason)
    with st.expander("More settings"):
        styled.switch("abstain", "Let the judge say that it is unsure", style != "group")
        if style == "rubric":
            styled.switch("together", "Ask all criteria in one call")
        if style == "prompt":
            example = '{"grounded": "yes", "ungrounded": "no"}'
            _json_object(styled, "replies", "The prompt's own words for the answers", example)
        left, right = st.columns(2)
        with left:
            styled.number("temperature", "Temperature", 0.1)
        with right:
            styled.number("max_tokens", "Most tokens in a reply")
        _json_object(fields, "parameters", "Other request parameters", '{"seed": 1}')
        _material(fields)
        _limits(fields)


def entailment(fields: Fields) -> None:
    fields.text("model", "Model", DEFAULT_MODEL, help="A Hugging Face model, fetched on first use.")


def _host_and_model(fields: Fields, presets: Mapping[str, Host], example: str) -> None:
    titles: dict[str | None, str] = {name: host.title for name, host in presets.items()}
    left, right = st.columns(2)
    with left:
        name = fields.pick("host", "Host", titles | {None: "Your own server"})
    preset = presets.get(name)
    hosted = fields.within(str(name))
    if name != fields.draft.get("host") and "name" in fields.draft:
        hosted.draft = {}
    is_azure = name == "azure"
    if preset is None or preset.takes_model:
        with right:
            label = "Deployment" if is_azure else "Model"
            hosted.text("model", label, (preset and preset.default_model) or "")
        if presets is CHAT_HOSTS and not fields.settings["model"]:
            fields.problems.append(f"Name the {label.lower()}.")
    if preset and preset.base_url and preset.key_variable and "base_url" not in hosted.draft:
        text.aside(f"Items are sent to {preset.title}, with the key in {preset.key_variable}.")
        return
    usual = "https://NAME.openai.azure.com" if is_azure else preset.base_url if preset else example
    hosted.text("base_url", "Address", placeholder=usual)
    if not (fields.settings["base_url"] or (preset and preset.base_url)):
        fields.problems.append("Give the server's address.")
    if preset and is_azure:
        text.aside(f"Your resource, with no api-version. It gets the key in {preset.key_variable}.")
    elif name == "ollama":
        text.aside("Leave the address empty for Ollama on the machine that runs this app.")
    else:
        text.aside(
            f"It gets no key, unless the app was started with this address in {OWN_URL_VARIABLE} "
            f"and the key in {OWN_KEY_VARIABLE}."
        )


def _material(fields: Fields) -> None:
    fields.switch("show_reference", "Show the judge the reference", True)
    fields.switch(
        "excerpts",
        "Cut over-long items to marked excerpts",
        help="Otherwise they are skipped. Each verdict records what was left out.",
    )


def _limits(fields: Fields) -> None:
    numbers = [
        ("max_calls", "Cap on calls", 1),
        ("max_cost", "Cap on cost, in US dollars", 0.01),
        ("max_characters", "Longest item, in characters", 1),
        ("concurrency", "Calls at a time", 1),
        ("requests_per_minute", "Calls a minute", 10.0),
        ("timeout", "Seconds to wait for a reply", 10.0),
        ("input_price", "Dollars a million input tokens", 0.01),
        ("output_price", "Dollars a million output tokens", 0.01),
        ("retries", "Retries", 1),
    ]
    for start in range(0, len(numbers), 3):
        for column, (name, label, step) in zip(st.columns(3), numbers[start:], strict=False):
            with column:
                fields.number(name, label, step)


def _json_object(fields: Fields, name: str, label: str, example: str) -> None:
    written = json.dumps(fields.draft[name], ensure_ascii=False) if name in fields.draft else ""
    typed = st.text_input(f"{label}, as JSON", written, key=fields.key(name), placeholder=example)
    try:
        fields.settings[name] = json.loads(typed) if typed.strip() else None
    except (ValueError, RecursionError) as error:
        fields.problems.append(f"{label}: this is not valid JSON ({error}).")
