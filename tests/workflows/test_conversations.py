"""A conversation stays whole from its file to the export and to the judge."""

import json
from functools import partial
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.files import json_lines
from tests.support.importing import ITEMS, LABELS, left_out, rows_of
from tests.support.studies import GROUNDED, make_study
from workbench.domain.item import Item
from workbench.domain.messages import transcript
from workbench.domain.rubric import About, Criterion
from workbench.formats.reading import read_items
from workbench.formats.writing import to_bytes
from workbench.judges.kinds import parse_judge
from workbench.judges.kinds.material import final_answer, parts_of, sources
from workbench.workflows.exporting import export_table
from workbench.workflows.importing import import_file

ROLES = ["system", "user", "human", "assistant", "agent", "ai", "tool", "retriever", "revisor"]
SHAPES = [
    lambda role, say: {"role": role, "content": say()},
    lambda role, say: {"role": role, "content": [{"type": "text", "text": say()}, say()]},
    lambda role, say: {"role": role, "parts": [{"type": "text", "content": say()}]},
    lambda role, say: {"role": role, "content": say(), "aside": {"deep": [say()]}},
    lambda role, say: {"role": role, "content": say(), "reasoning_content": say()},
    lambda role, say: {"role": role, "content": None, "refusal": say()},
    lambda role, say: {"role": role, "content": [{"type": "map", "place": say()}]},
    lambda role, say: {"role": role, "content": say(), "documents": [{"page_content": say()}]},
    lambda role, say: {"speaker": role, "text": say()},
    lambda role, say: {"type": role, "data": {"content": say()}},
    lambda role, say: {
        "role": role,
        "tool_calls": [{"id": "c", "function": {"name": say(), "arguments": {"q": say()}}}],
    },
    lambda role, say: {
        "role": role,
        "content": [
            {"type": "tool_use", "id": "c", "name": say(), "input": {"model": say()}},
            {"type": "tool_result", "tool_use_id": "c", "content": [{"text": say()}]},
        ],
    },
    lambda role, say: {"type": "function_call_output", "call_id": "c", "output": say()},
    lambda role, say: say(),
]
WORDS = st.text(st.characters(categories=["L", "N", "So"], include_characters=" <>{}"), max_size=8)
JUDGE = {"name": "j", "kind": "chat", "base_url": "http://127.0.0.1/v1", "model": "m"}


@pytest.fixture
def study(sqlite_owner):
    return make_study(sqlite_owner)


@st.composite
def conversations(draw):
    """Messages, and every text in them. No text is part of another."""
    texts, numbers = [], count()

    def say():
        texts.append(f"«{next(numbers)}:{draw(WORDS)}»")
        return texts[-1]

    shapes = st.tuples(st.sampled_from(SHAPES), st.sampled_from(ROLES))
    messages = [shape(role, say) for shape, role in draw(st.lists(shapes, min_size=1, max_size=7))]
    return messages, texts


def sent_to_a_judge(item, criterion=GROUNDED):
    judge = parse_judge(JUDGE)
    [case] = judge.plan([item], [criterion])
    return "\n".join(m["content"] for m in judge.request(case, judge.parts(case))["messages"])


@given(conversations())
@settings(max_examples=150)
def test_no_text_is_lost_between_the_file_and_the_judge(conversation):
    messages, texts = conversation
    [item] = read_items(json_lines([{"messages": messages}]), "chat.jsonl")
    sent = sent_to_a_judge(item)
    assert [text for text in texts if text not in sent] == []


@given(st.lists(conversations(), min_size=1, max_size=4), st.sampled_from(["jsonl", "csv"]))
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
def test_no_text_is_lost_between_the_file_and_the_export(study, drawn, extension):
    first = len(rows_of(study, ITEMS))
    rows = {f"c{first + n}": conversation for n, conversation in enumerate(drawn)}
    lines = json_lines({"id": key, "messages": messages} for key, (messages, _) in rows.items())
    import_file(study, ITEMS, lines, "chat.jsonl")
    name = f"items.{extension}"
    items = {i.id: i for i in read_items(to_bytes(partial(export_table, study, ITEMS, name)), name)}
    for key, (_, texts) in rows.items():
        shown = transcript(items[key].task) + transcript(items[key].output)
        assert [text for text in texts if text not in shown] == []


def turn(role, content):
    return {"role": role, "content": content}


CLOSED = [turn("user", "Open?"), turn("assistant", "At 9"), turn("user", "Thanks")]


def test_closing_turns_follow_the_answer_whatever_the_roles_are_called():
    agent = [turn("customer", "Open?"), turn("agent", "At 9")]
    strangers = [turn("Ana", "Open?"), turn("Loja", "At 9")]
    lines = json_lines({"conversation": turns} for turns in (CLOSED, agent, strangers))
    items = read_items(lines, "chat.jsonl")
    assert [(item.task, item.output) for item in items] == [
        ("Open?", CLOSED[1:]),
        ("Open?", "At 9"),
        (strangers[:1], strangers[1:]),
    ]
    assert {final_answer(item.output) for item in items} == {"At 9"}


def test_a_system_prompt_beside_the_messages_is_a_turn_and_a_systems_name_is_not():
    prompt = "You answer questions about our shop."
    [item] = read_items(json_lines([{"system": prompt, "messages": CLOSED}]), "f.jsonl")
    assert (item.system, item.task) == (None, [turn("system", prompt), CLOSED[0]])
    [item] = read_items(json_lines([{"system": "release 2", "messages": CLOSED}]), "f.jsonl")
    assert (item.system, item.task) == ("release 2", "Open?")


@pytest.mark.parametrize("key", [{}, {"id": "a"}])
def test_a_study_that_holds_the_shorter_form_keeps_it_and_gains_no_double(study, key):
    import_file(study, ITEMS, json_lines([key | {"task": "Open?", "output": "At 9"}]), "old.jsonl")
    before = rows_of(study, ITEMS)
    row = key | {"messages": CLOSED, "annotator": "Ana", "criterion": "grounded", "label": "yes"}
    outcome = import_file(study, None, json_lines([row]), "chat.jsonl")
    assert rows_of(study, ITEMS) == before
    [stored] = [item["id"] for item in before if item["output"] == "At 9"]
    assert [label["item_id"] for label in rows_of(study, LABELS)] == [stored]
    assert left_out(outcome.left_out) == {"stored_shorter": 1}


def test_an_inspect_sample_keeps_its_system_message_tool_calls_and_choices():
    call = {"id": "c", "function": "hours", "arguments": {"day": "Monday"}}
    messages = [
        turn("system", "Be brief"),
        turn("user", "Open?"),
        turn("assistant", "") | {"tool_calls": [call], "model": "SECRET"},
        turn("tool", "9 to 5") | {"tool_call_id": "c"},
        turn("assistant", "B") | {"model": "SECRET", "source": "generate"},
    ]
    sample = {"id": 1, "input": "Open?", "choices": ["At 8", "At 9"], "messages": messages}
    sample["output"] = {"choices": [{"message": messages[-1]}]}
    [item] = read_items(json.dumps({"eval": {}, "samples": [sample]}).encode(), "log.json")
    assert (item.output, item.context) == ("B", ["A) At 8", "B) At 9"])
    assert all(text in sent_to_a_judge(item) for text in ("Be brief", "Monday", "9 to 5"))
    assert item.former == {"task": "Open?", "context": None, "output": "B"}


def test_without_a_context_the_sources_are_what_the_tools_gave_back():
    task = [turn("user", "Open?"), turn("retriever", ["Open at 9"]), turn("tool", "Monday")]
    assert sources(Item("a", task=task, output="At 9")) == "Open at 9\n\nMonday"


def test_a_judge_is_not_sent_the_envelope_that_the_card_hides():
    reply = {"model": "SECRET", "choices": [{"message": turn("assistant", "At 9")}]}
    assert parts_of(Item("a", output=json.dumps(reply)), with_reference=False) == {"output": "At 9"}


def test_a_criterion_about_the_whole_conversation_is_another_question():
    spec = {"kind": "binary", "question": "Solved?"}
    answer = Criterion.from_spec("solved", spec | {"about": "answer"})
    whole = Criterion.from_spec("solved", spec | {"about": "conversation"})
    assert (answer.fingerprint, answer.asked) == ("d442518091af", "Solved?")
    assert "about" not in answer.to_spec()
    assert Criterion.from_spec("solved", whole.to_spec()).about is About.CONVERSATION
    assert not whole.has_same_wording(answer)
    assert whole.asked != whole.question
    assert whole.asked in sent_to_a_judge(Item("a", output="At 9"), whole)
