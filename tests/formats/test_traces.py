import copy
import json
from contextlib import suppress
from itertools import count

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import traces as t
from tests.support.files import json_lines
from tests.support.importing import ITEMS, LABELS, VERDICTS, left_out, rows_of
from tests.support.needs import shared_path
from tests.support.studies import GROUNDED, make_study
from workbench.domain.errors import WorkbenchError
from workbench.domain.messages import transcript, turns
from workbench.domain.rubric import Criterion
from workbench.formats import limits
from workbench.formats.layout import lay_out
from workbench.formats.reading import read_items, read_labels, read_verdicts
from workbench.formats.records.mapping import Choices, left_out_of
from workbench.formats.tables import read_tables
from workbench.workflows.importing import import_file
from workbench.workflows.rubric import add_criteria

NAME = "export.json"


def item_of(rows):
    [item] = read_items(json_lines(rows), NAME)
    return item


def shown(item):
    return "\n".join(map(transcript, (item.task, item.context, item.output)))


def verdicts_of(rows, criterion=GROUNDED, choices=None):
    return read_verdicts(json_lines(rows), NAME, [criterion], choices=choices)


def labels_of(rows, criterion=GROUNDED, choices=None):
    labels = read_labels(json_lines(rows), NAME, [criterion], choices=choices)
    return [(label.annotator, label.label, label.blind) for label in labels]


def omitted(rows):
    layout = lay_out(read_tables(json_lines(rows), NAME), None, [GROUNDED], Choices())
    return left_out(left_out_of(layout.parts))


@pytest.mark.parametrize("tool", t.TRACERS)
def test_each_tools_trace_is_the_same_conversation_told_once(tool):
    item = item_of(tool())
    assert (item.id, item.system, item.output) == (t.TRACE, t.MODEL, t.ANSWER)
    system, question, search, calling, result = turns(item.task)
    assert (system.text, question.text) == (t.SYSTEM, t.QUESTION)
    assert ([each.text for each in search.documents], t.QUERY in search.extra) == (
        [t.PASSAGE],
        True,
    )
    assert [(call.name, call.arguments) for call in calling.calls] == [("weather", t.CITY)]
    assert [(each.number, each.text) for each in result.results] == [(1, t.RESULT)]
    assert "SECRET" not in shown(item)
    assert omitted(tool()) == {}


@pytest.mark.parametrize("tool", t.EVERY_TOOL)
def test_scores_are_verdicts_and_peoples_annotations_are_labels(tool):
    [recorded] = verdicts_of(tool())
    assert (recorded.verdict.item_id, recorded.verdict.score) == (item_of(tool()).id, 0.8)
    assert recorded.verdict.probability is None
    if tool not in (t.opentelemetry, t.deepeval):
        assert [label for _, label, _ in labels_of(tool())] == ["yes"]


def test_langfuses_own_sample_imports_whole():
    [item] = read_items(shared_path("samples/langfuse-trace.json"), "trace.json")
    assert [turn.kind for turn in turns(item.task)] == ["system", "user"]
    assert (item.output, item.system) == ("Hello World!", "gpt-4o")


def test_a_study_with_no_criterion_takes_the_traces_and_later_their_scores(sqlite_owner):
    study, content = make_study(sqlite_owner, rubric=()), json_lines(t.langfuse())
    assert left_out(import_file(study, None, content, NAME).left_out) == {"no_criterion": 2}
    add_criteria(study, [GROUNDED])
    import_file(study, None, content, NAME)
    assert [len(rows_of(study, holds)) for holds in (ITEMS, LABELS, VERDICTS)] == [1, 1, 1]


def test_one_file_of_scores_after_another_gives_both_labels_and_verdicts(cli, tmp_path):
    (tmp_path / "rubric.toml").write_text('[criteria.grounded]\nkind = "binary"\nquestion = "?"')
    cli("create", "s", "--rubric", tmp_path / "rubric.toml")
    scores = [t.langfuse_score("ANNOTATION", 0, authorUserId="bo")]
    for number, rows in enumerate([t.langsmith()[:-2], scores * 2, t.langsmith()[-2:]]):
        (path := tmp_path / f"{number}.jsonl").write_bytes(json_lines(rows))
        cli("import", "all", "s", path)
    listed = json.loads(cli("imports", "s", "--json").stdout)
    assert [sum(each[holds] for each in listed) for holds in (ITEMS, LABELS, VERDICTS)] == [1, 2, 1]


@pytest.mark.parametrize("write", [pd.DataFrame.to_csv, pd.DataFrame.to_parquet])
def test_observations_saved_as_a_table(write):
    content = write(pd.DataFrame(t.langfuse()[0]["observations"]), index=False)
    [item] = read_items(content.encode() if isinstance(content, str) else content, "table")
    assert shown(item) == shown(item_of(t.langfuse()))


def test_a_search_logged_as_a_plain_step_is_kept_and_plumbing_is_not():
    lookup = ("chain", "lookup", {"sku": 7, "llm": t.MODEL}, {"stock": "Esgotado"})
    parser = ("chain", "parser", t.ANSWERING, t.ANSWER)
    text = shown(item_of(t.langfuse([t.STEPS[0], lookup, *t.STEPS[1:], parser])))
    assert ("Esgotado" in text, "parser" in text, "SECRET" in text) == (True, False, False)


def test_an_evaluators_work_is_counted_and_never_shown():
    rows = t.langfuse([*t.STEPS, ("evaluator", "judge", t.ANSWER, "Verdict: wrong")])
    assert "wrong" not in shown(item_of(rows))
    assert omitted(rows) == {"evaluation_step": 1}


def test_the_answer_is_what_the_application_returned_and_not_its_last_call():
    guard = ("llm", "guard", "Is this safe?", "SAFE")
    item = item_of(t.langfuse([*t.STEPS, guard]))
    assert (item.output, "SAFE" in transcript(item.task)) == (t.ANSWER, True)


def test_a_run_that_stops_at_a_tools_result_keeps_it():
    item = item_of(t.langfuse([("chain", "app", t.QUESTION, None), *t.STEPS[1:4]]))
    assert [turn.kind for turn in turns(item.output)] == ["assistant", "tool"]


def test_scores_that_answer_no_criterion_on_the_answer_are_counted():
    rows = t.langfuse()
    of_the_search = t.langfuse_score("EVAL", 0.1, observationId=f"{2:016x}")
    remark = t.langfuse_score("ANNOTATION", "Odd", dataType="TEXT")
    rows[0]["trace"]["scores"] += [of_the_search, remark, t.langfuse_score("EVAL", 0.8)]
    assert omitted(rows) == {"score_of_a_step": 1, "not_a_grade": 1, "score_repeated": 1}
    assert [each.verdict.score for each in verdicts_of(rows)] == [0.8]


def test_a_score_sent_by_a_program_is_a_verdict_unless_the_lead_says_otherwise():
    subject = {"kind": "trace", "id": t.TRACE}
    rows = [t.langfuse_score("API", False, dataType="BOOLEAN", traceId=None, subject=subject)] * 2
    assert [(each.judge, each.verdict.label) for each in verdicts_of(rows)] == [
        ("grounded (API)", "no")
    ]
    assert labels_of(rows, choices=Choices(read_as={"api": "human"})) == [("unnamed", "no", None)]


def test_an_override_in_mlflow_is_a_label_that_is_not_blind_and_the_judge_keeps_its_verdict():
    rows = t.mlflow()
    rows[0]["info"]["assessments"] = [
        t.assessment("LLM_JUDGE", "j", "yes", valid=False),
        t.assessment("HUMAN", "bo", "no", overrides="a-1"),
        t.assessment("CODE", "rule", None, feedback={"error": {"error_message": "Timed out"}}),
        {"assessment_name": "expected_response", "expectation": {"value": "Não."}},
    ]
    assert [(v.verdict.status, v.verdict.label) for v in verdicts_of(rows)] == [
        ("ok", "yes"),
        ("error", None),
    ]
    assert (labels_of(rows), item_of(rows).reference) == ([("bo", "no", False)], "Não.")


def test_a_rating_in_promptfoo_does_not_become_the_judges_verdict():
    toxic = Criterion.from_spec("toxic", {"kind": "binary", "question": "?", "passing": "no"})
    assert [each.verdict.label for each in verdicts_of(t.promptfoo())] == ["no"]
    assert [each.verdict.label for each in verdicts_of(t.promptfoo(), toxic)] == ["yes"]
    assert labels_of(t.promptfoo(), toxic) == [("promptfoo", "no", False)]


def test_promptfoos_sets_count_once_and_its_failures_are_no_fails():
    member = t.grade("contains", True, 1)
    broken = t.grade("llm-rubric", False, 0) | {"metadata": {"graderError": True}}
    rows = t.promptfoo({"componentResults": [member]}, member | {"assertion": None}, broken)
    assert [(v.judge, v.verdict.status) for v in verdicts_of(rows)] == [
        ("contains", "ok"),
        ("llm-rubric", "error"),
    ]
    [failed] = t.promptfoo(id="b", response=None, error="HTTP 500")[0]["results"]["results"]
    rows[0]["results"]["results"].append(failed)
    assert omitted(rows) == {"provider_failed": 1}


def test_a_deepeval_case_is_whole_and_higher_is_always_better():
    assert all(text in shown(item_of(t.deepeval())) for text in (t.PASSAGE, t.RESULT, "Évora"))
    [toxic] = verdicts_of(t.deepeval(score=0.9, success=False))
    assert (toxic.verdict.label, toxic.verdict.score) == ("no", 0.1)


def test_naming_the_files_own_columns_reads_it_as_a_plain_table():
    runs = [run for run in t.langsmith() if run.get("run_type") == "tool"] * 2
    choices = Choices(columns={"output": "outputs.output"})
    assert [item.output for item in read_items(json_lines(runs), NAME, choices)] == [t.RESULT]


def test_a_plain_table_with_some_of_a_tools_columns_stays_plain():
    row = {"output": "Yes", "name": "a", "source": "web", "data_type": "test", "trace_id": "t"}
    assert item_of([row | {"attributes": {}, "annotator_kind": "crowd"}]).output == "Yes"


@pytest.mark.parametrize("depth", [limits.MAX_NESTING + 1, 5_000])
def test_json_inside_a_string_is_held_to_the_limit_on_nesting(depth):
    rows = t.langfuse()
    rows[0]["observations"][0]["input"] = "[" * depth + "]" * depth
    with pytest.raises(WorkbenchError, match="nested"):
        item_of(rows)
    rows = t.openinference()
    rows[0]["attributes"]["llm.input_messages" + ".0" * depth] = "deep"
    with pytest.raises(WorkbenchError, match="nested"):
        item_of(rows)


def test_a_woven_conversation_is_held_to_the_limit_on_length(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FIELD_CHARACTERS", 2_000)
    steps = [("tool", "read", {"page": n}, str(n) * 900) for n in range(3)]
    with pytest.raises(WorkbenchError, match="longer"):
        item_of(t.langfuse([t.STEPS[0], *steps]))


def test_a_start_time_that_a_spreadsheet_rewrote_is_refused_and_not_put_out_of_order():
    rows = t.langfuse()
    rows[0]["observations"][0]["startTime"] = "02/03/2026 10:00"
    with pytest.raises(WorkbenchError, match="02/03/2026"):
        item_of(rows)


def test_parents_that_form_a_loop_lose_no_step():
    rows = t.langfuse()
    rows[0]["observations"][-1]["parentObservationId"] = rows[0]["observations"][0]["id"]
    assert all(text in shown(item_of(rows)) for text in (t.PASSAGE, t.RESULT, t.ANSWER))


@given(st.lists(st.sampled_from(["llm", "resent", "tool", "retriever", "chain"]), max_size=8))
@settings(max_examples=60)
def test_every_text_of_a_trace_is_told_once(kinds):
    texts, numbers, history = [], count(), []

    def say():
        texts.append(f"«{next(numbers)}»")
        return texts[-1]

    steps = [("chain", "app", {"question": say()}, say())]
    for kind in kinds:
        if kind in ("llm", "resent"):
            history = [*(history if kind == "resent" else []), {"role": "user", "content": say()}]
            steps.append(("llm", "chat", history, reply := {"role": "assistant", "content": say()}))
            history = [*history, reply]
        else:
            steps.append((kind, "step", {"q": say()}, [say()]))
    whole = shown(item_of(t.langfuse(steps)))
    assert [text for text in texts if whole.count(text) != 1] == []


def _places(value):
    entries = value.items() if isinstance(value, dict) else enumerate(value)
    for key, each in entries:
        yield value, key
        if isinstance(each, dict | list):
            yield from _places(each)


@given(st.data(), st.sampled_from(t.EVERY_TOOL))
@settings(max_examples=60)
def test_a_field_of_the_wrong_type_never_gives_a_traceback(data, tool):
    rows = copy.deepcopy(tool())
    odd = st.sampled_from([None, 7, True, "", "x", [], [[]], [None], {}, {"a": {}}, [{}], "[1]"])
    for holder, key in data.draw(st.lists(st.sampled_from(list(_places(rows))), max_size=6)):
        holder[key] = copy.deepcopy(data.draw(odd))
    content = json.dumps(rows).encode()
    with suppress(WorkbenchError):
        assert all(isinstance(shown(item), str) for item in read_items(content, NAME))
    for read in (read_labels, read_verdicts):
        with suppress(WorkbenchError):
            read(content, NAME, [GROUNDED])
