import json

import pytest

from workbench.domain.errors import WorkbenchError
from workbench.formats.rubric_file import read_rubric

RUBRIC = """[criteria.fundamentação]
kind = "binary"
question = "O contexto sustenta tudo o que a resposta afirma?"
yes = "Cada afirmação está no contexto."
no = "Há invenção ou contradição."
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_rubric_reads_the_same_however_it_was_saved(encoding):
    text = RUBRIC.replace("fundamentação", '"fundamentação"').replace("\n", "\r\n")
    (criterion,) = read_rubric(text.encode(encoding), "rubric.toml")
    assert criterion.name == "fundamentação"
    assert criterion.answers["no"] == "Há invenção ou contradição."


def test_system_one_questions_become_criteria():
    questions = {
        "backed": {"type": "noul", "instructions": "Backed?", "criteria": {"true": "Wholly"}},
        "clear": {"type": "score", "instructions": "Clear?", "criteria": ["Murky", "Plain"]},
        "tone": {
            "type": "choice",
            "instructions": "Tone?",
            "criteria": {"warm": None, "cold": "Icy"},
        },
    }
    rubric = read_rubric(json.dumps({"questions": questions}).encode(), "questions.json")
    assert [criterion.answers for criterion in rubric] == [
        {"yes": "Wholly", "no": ""},
        {"1": "Murky", "2": "Plain"},
        {"warm": "", "cold": "Icy"},
    ]
    assert read_rubric(json.dumps(questions).encode(), "questions.json") == rubric


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no criteria"),
        (b"[criteria.a]\nkind = binary", "not valid TOML.*line 2"),
        (b'{"criteria": ', "not valid JSON"),
        (b'[criteria]\nkind = "binary"', "must be a table"),
        (b" " * 1_000_001, "over 1 MB"),
    ],
    ids=["empty", "toml", "json", "unnamed", "large"],
)
def test_a_faulty_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(WorkbenchError, match=f"mine.toml.*{cause}"):
        read_rubric(content, "mine.toml")
