import pytest

from tests.support.judging import run
from tests.support.studies import GROUNDED
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.judges.kinds import parse_judge

SETTINGS = {"name": "mine", "kind": "python", "function": "mine.py:grade"}


def judge_from(folder, source):
    (folder / "mine.py").write_text(source)
    return parse_judge(SETTINGS, trusted_folder=folder)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("item['output'] == 'Hi' and criterion == 'grounded'", ("ok", "yes", None)),
        ("'no', 'Because.'", ("ok", "no", None)),
        ("0.25", ("ok", None, 0.25)),
        ("__import__('numpy').float32(1) > 2", ("ok", "no", None)),
        ("None", ("abstained", None, None)),
        ("'maybe'", ("error", None, None)),
        ("float('nan')", ("error", None, None)),
        ("item['system']", ("error", None, None)),
        ("exit(1)", ("error", None, None)),
    ],
)
def test_what_a_function_may_return(tmp_path, result, expected):
    judge = judge_from(tmp_path, f"def grade(item, criterion):\n    return {result}")
    verdict = run(judge, [Item("i", output="Hi", system="bot")]).verdict
    assert (verdict.status, verdict.label, verdict.score) == expected


@pytest.mark.parametrize(("source", "said"), [("def (", "failed to load"), ("", "no function")])
def test_a_broken_file_stops_the_run(tmp_path, source, said):
    judging = run(judge_from(tmp_path, source))
    assert said in judging.outcome.message
    assert judging.verdicts == []


def test_the_version_follows_the_source(tmp_path):
    first = judge_from(tmp_path, "one = 1").version([GROUNDED])
    assert judge_from(tmp_path, "one = 2").version([GROUNDED]) != first


def test_a_stored_definition_cannot_be_run(tmp_path):
    definition = judge_from(tmp_path, "").definition()
    with pytest.raises(WorkbenchError, match="command line"):
        parse_judge(definition)
