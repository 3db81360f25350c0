"""Describing a judge, on a form or in an uploaded judge file."""

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from workbench.domain.derived import inputs_in
from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import FITTED
from workbench.domain.names import MAX_NAME_LENGTH
from workbench.judges.advice import NO_REFERENCE_WARNING, TASKS, Profile
from workbench.judges.base import Judge
from workbench.judges.kinds import CHAT_STYLES, KINDS, parse_judge
from workbench.judges.kinds.entailment import has_local_models
from workbench.judges.kinds.served import ServedJudge
from workbench.judges.transport.hosts import SYSTEM_ONE_HOSTS
from workbench.web import text, visit
from workbench.web.views.judges import blend_form, fitted_form, model_forms, rule_forms
from workbench.web.views.judges.fields import Fields
from workbench.workflows.judging.files import read_uploaded_judge
from workbench.workflows.judging.fitting import fitted_name
from workbench.workflows.rubric import current_rubric

_DRAFT, _FORM_ID = "judge_draft", "judge_form_id"
_OF_THE_HOST = {"base_url", "model"}


class _Form(NamedTuple):
    title: str
    description: str
    draw: Callable[[Fields], None] = lambda _: None


_FORMS = {
    "system_one": _Form(
        "System One",
        "A model built for judging, which gives a probability for each answer.",
        model_forms.system_one,
    ),
    "decisions": _Form(
        "OpenAI Decisions",
        "OpenAI's API for judging, which gives a probability for each answer.",
        model_forms.decisions,
    ),
    "chat": _Form("Chat model", "Any OpenAI-compatible server.", model_forms.chat),
    "entailment": _Form(
        "Entailment model",
        "Runs here, with no key. The default model reads English best.",
        model_forms.entailment,
    ),
    "rouge_l": _Form("ROUGE-L", "The words that the output shares with the reference, in order."),
    "numbers": _Form(
        "Numbers",
        "Full credit for a figure within 1% of the reference's, and half within 5%.",
        rule_forms.numbers,
    ),
    "exact": _Form("Exact match", "Passes an output that equals a reference.", rule_forms.exact),
    "contains": _Form("Contains", "Passes an output that holds a text.", rule_forms.contains),
    "one_of": _Form("One of", "Passes an output that is on a list.", rule_forms.one_of),
    "json": _Form("JSON", "Passes an output that is valid JSON.", rule_forms.valid_json),
    "blend": _Form(
        "Blend", "A weighted mean of other judges. It makes no calls.", blend_form.blend
    ),
    "fitted": _Form(
        "Fitted",
        "Learns from the labels what other judges' answers are worth. It makes no calls.",
        fitted_form.fitted,
    ),
}


def kind_title(kind: str | None) -> str:
    if kind is None:
        return "Recorded elsewhere"
    return _FORMS[kind].title if kind in _FORMS else kind.capitalize()


def start_from(definition: Mapping[str, Any]) -> None:
    """Open a new form with these settings filled in."""
    st.session_state[_DRAFT] = definition
    st.session_state[_FORM_ID] = uuid4().hex


def is_open() -> bool:
    return _DRAFT in st.session_state


def close() -> None:
    st.session_state.pop(_DRAFT, None)
    st.session_state.pop(_FORM_ID, None)


def form_id() -> str:
    """Another each time that a form is opened."""
    return st.session_state.setdefault(_FORM_ID, uuid4().hex)


def describe_judge(profile: Profile) -> Judge | None:
    """The judge as it stands, or None while something is still to be filled in."""
    key = f"judge_{form_id()}"
    source = st.segmented_control(
        "Describe it with",
        ["Form", "Judge file"],
        default="Form",
        required=True,
        key=f"{key}_source",
        label_visibility="collapsed",
    )
    if source == "Form":
        return _from_form(key, profile)
    file = st.file_uploader("Judge file", ["toml", "json"], max_upload_size=1, key=f"{key}_file")
    if file is None:
        return None
    judge = read_uploaded_judge(file.getvalue(), file.name)
    _warn(profile, profile.task, judge.definition())
    return judge


def _from_form(key: str, profile: Profile) -> Judge | None:
    draft = st.session_state.get(_DRAFT)
    task = profile.task if draft else _ask_task(key, profile)
    advice, is_fresh = st.empty(), not draft
    draft = draft or _suggestion(task)
    fields = Fields(f"{key}_{task}", draft)
    left, right = st.columns(2)
    with left:
        kind = fields.pick("kind", "Kind of judge", {k: form.title for k, form in _FORMS.items()})
        text.aside(_FORMS[kind].description)
    if is_fresh and kind == draft["kind"]:
        with advice:
            text.callout(TASKS[task].advice, "good")
    own = Fields(fields.key(kind), draft if kind == draft["kind"] else {})
    _draw_settings(kind, own)
    usual_name = _usual_name(kind, own.settings)
    with right:
        own.within(usual_name).text("name", "Name", usual_name, max_chars=MAX_NAME_LENGTH)
    coaching = {name: own.draft[name] for name in ("guidelines", "examples") if name in own.draft}
    if coaching:
        text.aside(f"The copy keeps its {' and '.join(coaching)}. Edit those on the Improve page.")
    settings = {"kind": kind, **coaching, **own.settings}
    _warn(profile, task, settings)
    return _parsed(settings, own.problems)


def edit_judge(key: str, definition: Mapping[str, Any]) -> Judge | None:
    """A judge's own settings, under its name. Those that have no widget are kept."""
    kind, fields = definition["kind"], Fields(key, definition)
    # What a model is told is what gets edited, so the rest is folded away below that.
    fields.wording = st.container()
    with st.expander("Settings", expanded=not issubclass(KINDS[kind], ServedJudge)):
        _draw_settings(kind, fields)
    style = fields.settings.get("style")
    known = (CHAT_STYLES[style] if style else KINDS[kind]).model_fields.keys() - _OF_THE_HOST
    kept = {name: value for name, value in definition.items() if name in known}
    return _parsed(kept | fields.settings, fields.problems)


def _draw_settings(kind: str, fields: Fields) -> None:
    rubric = visit.cached(current_rubric)
    able = [criterion.name for criterion in rubric if criterion.kind in KINDS[kind].criterion_kinds]
    fields.pick_several("criteria", "Criteria", able, placeholder="All that it can answer")
    _FORMS[kind].draw(fields)


def _parsed(settings: Mapping[str, Any], problems: list[str]) -> Judge | None:
    try:
        if not problems:
            return parse_judge(settings)
    except WorkbenchError as error:
        problems = [str(error)]
    text.callout(" ".join(problems))
    return None


def _usual_name(kind: str, settings: Mapping[str, Any]) -> str:
    """Styles and derived judges get names of their own, to be compared side by side."""
    if kind == FITTED:
        return fitted_name(inputs_in(settings))
    if inputs := [each.name for each in inputs_in(settings)]:
        rule = (settings.get("preset") or "").replace("_", "-")
        return "+".join(filter(None, [*inputs, rule]))[:MAX_NAME_LENGTH]
    return "-".join(filter(None, [kind, settings.get("style")])).replace("_", "-")


def _suggestion(task: str) -> Mapping[str, Any]:
    """With no key, start from the judge that needs none."""
    has_key = any(os.environ.get(host.key_variable or "") for host in SYSTEM_ONE_HOSTS.values())
    if task == "grounded" and not has_key and has_local_models():
        return {"kind": "entailment"}
    return TASKS[task].suggested


def _ask_task(key: str, profile: Profile) -> str:
    return st.selectbox(
        "What should the judge check?",
        list(TASKS),
        list(TASKS).index(profile.task),
        format_func=lambda name: TASKS[name].title,
        key=f"{key}_task",
    )


def _warn(profile: Profile, task: str, settings: Mapping[str, Any]) -> None:
    if caveat := KINDS[settings["kind"]].caveat:
        text.callout(caveat, "warning")
    shown = settings.get("show_reference")
    if shown is not None and profile.misleads_a_model(task, show_reference=shown):
        text.callout(NO_REFERENCE_WARNING, "warning")
