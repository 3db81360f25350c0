"""Labels and verdicts, as they are written in cells."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.support.files import json_lines, problems_of
from tests.support.studies import BETTER, GROUNDED, HELPFUL, TONE
from workbench.domain.item import Item
from workbench.domain.verdict import Status
from workbench.formats.reading import read_labels, read_verdicts
from workbench.formats.records.mapping import Choices

ITEMS = [Item("007", output=""), Item("b", output=""), Item("p", output_a="", output_b="")]


def label_of(value, criterion, choices=None):
    content = json_lines([{"item_id": "a", "annotator": "ana", "label": value}])
    return read_labels(content, "labels.jsonl", [criterion], choices=choices)[0].label


def verdicts_of(header, *rows, criterion=GROUNDED):
    delimiter = ";" if ";" in header else ","
    lines = [f"item_id;judge;{header}".replace(";", delimiter).rstrip(delimiter)]
    lines += [delimiter.join([f"i{n}", "j", row]) for n, row in enumerate(rows)]
    return [entry.verdict for entry in read_verdicts("\n".join(lines).encode(), "v", [criterion])]


@pytest.mark.parametrize(
    ("criterion", "label", "spellings"),
    [
        (GROUNDED, "yes", ["Yes", " TRUE ", True, 1, 1.0, "1", "pass", "sim", "VERDADEIRO", "Sí"]),
        (GROUNDED, "no", ["NO", False, 0, "0,0", "Fail", "não", "NAO", "na\u0303o", "FALSO"]),
        (HELPFUL, "4", [4, 4.0, "4.0", "4,00", " 4", "Nearly", "4 - Nearly"]),
        (TONE, "curt", ["Curt", "CURT ", "short"]),
        (BETTER, "b", ["B", "output_b", "Response B", "model_b"]),
        (BETTER, "tie", ["Tie", "empate"]),
    ],
)
def test_common_spellings_of_a_label(criterion, label, spellings):
    assert [label_of(value, criterion) for value in spellings] == [label] * len(spellings)


@pytest.mark.parametrize(
    ("criterion", "value"),
    [
        (GROUNDED, "not yes"),
        (GROUNDED, "ungrounded"),
        (GROUNDED, 0.5),
        (replace(GROUNDED, passing=("no",)), "pass"),
        (HELPFUL, "4.5"),
        (HELPFUL, 6),
        (TONE, "impolite"),
        (BETTER, "1"),
    ],
)
def test_a_word_that_is_not_clearly_a_label_is_asked_about(criterion, value):
    assert "is not a label of" in problems_of(label_of, value, criterion)[0]


def test_the_user_says_what_an_unknown_word_means():
    choices = Choices(read_as={"Bom": "yes", "n/a": "", "no": ""})
    labels = [label_of(value, GROUNDED, choices) for value in ("bom", "N/A", "no")]
    assert labels == ["yes", None, "no"]


def test_problems_name_the_file_row_column_and_fix_all_at_once():
    content = (
        b"Item,Criterion,Rater,Label\n7,grounded,ana,yes\nb,grounded,ana,maybe\nb,grounded,bo,maybe\n"
        b"b,tone,ana,yes\np,grounded,ana,yes\nb,better,ana,a\nb,grounded,,no\n"
        b"007,grounded,cy,yes\n007,grounded,Cy,no\n"
    )
    assert problems_of(read_labels, content, "l.csv", [GROUNDED, BETTER], ITEMS) == [
        'l.csv, row 2, column "Item": No item has the id "7". '
        'If it is "007", write it so, in a column formatted as text.',
        'l.csv, rows 3, 4, column "Label": "maybe" is not a label of "grounded". '
        "Write one of yes, no, or say which it means (--read-as CRITERION:WORD=LABEL).",
        'l.csv, row 5, column "Criterion": The study has no criterion "tone". '
        "Write one of grounded, better, or say which it means (--read-as).",
        'l.csv, row 6, column "Item": The item has a pair of outputs, but "grounded" is asked of '
        "one. Name another criterion, or remove the row.",
        'l.csv, row 7, column "Item": The item has one output, but "better" is asked of a pair. '
        "Name another criterion, or remove the row.",
        'l.csv, row 8, column "Rater": The annotator is missing. Say who gave these labels.',
        'l.csv, row 10, column "Label": Row 9 has another label by "Cy" for the item "007". '
        "Keep one, or say when each was given in a labelled_at column.",
    ]


def test_a_message_never_carries_a_terminal_escape():
    assert "\x1b" not in problems_of(label_of, "\x1b[2Jyes", GROUNDED)[0]


def test_the_criterion_is_needed_only_where_there_are_several():
    content = b"item_id,annotator,label\nb,ana,yes\n"
    assert "--set criterion=NAME" in problems_of(read_labels, content, "l", [GROUNDED, TONE])[0]
    choices = Choices(constants={"criterion": "Grounded"})
    assert read_labels(content, "l", [TONE, GROUNDED], choices=choices)[0].criterion == "grounded"


def test_dates_are_read_when_their_column_settles_the_order():
    def times(*written):
        rows = [
            {"id": n, "rater": "a", "label": 1, "labelled_at": at} for n, at in enumerate(written)
        ]
        return [label.labelled_at for label in read_labels(json_lines(rows), "l", [GROUNDED])]

    first_of_february = datetime(2026, 2, 1, 14, 5, tzinfo=UTC)
    assert times("2026-02-01T11:05:00-03:00", "01.02.2026 14:05") == [first_of_february] * 2
    assert times("01/02/2026 14:05", "25/02/2026")[0] == first_of_february
    assert times("2/1/2026 2:05 PM", "2/25/2026")[0] == first_of_february
    assert "two ways" in problems_of(times, "01/02/2026")[0]


def test_the_newest_of_a_person_s_dated_labels_counts():
    content = b"id,rater,label,labelled_at\nb,ana,no,2026-02-02\nb,ana,yes,2026-02-01\n"
    assert [label.label for label in read_labels(content, "l", [GROUNDED])] == ["no"]


def test_probabilities_as_percentages_and_with_commas():
    verdicts = verdicts_of("probability;", "93%", "0,93", " 93,0 % ", "9.3e-1", "1,000", "7%")
    assert [verdict.probability for verdict in verdicts] == [0.93] * 4 + [1, 0.07]


@pytest.mark.parametrize("written", ["93", "-0.1", "101%", "high", "inf"])
def test_anything_else_is_not_a_probability(written):
    assert 'row 2, column "probability"' in problems_of(verdicts_of, "probability", written)[0]


def test_a_number_that_reads_two_ways_is_settled_by_its_column_or_refused():
    def scores(header, *rows):
        return [verdict.score for verdict in verdicts_of(header, *rows)]

    assert scores("score", "1.234") == scores("score;", "1,234") == [1.234]
    assert scores("score;", "1.234", "0,5", "1.234,5") == [1234, 0.5, 1234.5]
    assert scores("score", '"1,234"', "0.5") == [1234, 0.5]
    assert "two ways. Write 1234 or 1.2340" in problems_of(scores, "score;", "1.234")[0]
    assert "two ways" in problems_of(scores, "score", '"1,234"')[0]


def test_a_missing_verdict_is_never_a_fail():
    verdicts = verdicts_of("label,probability,status", ",,", ",NaN,", "refused,,", ",0.5,abstained")
    assert [(verdict.status, verdict.label) for verdict in verdicts] == [
        (Status.ERROR, None),
        (Status.ERROR, None),
        (Status.REFUSED, None),
        (Status.ABSTAINED, None),
    ]


def test_levels_may_be_fractional_but_stay_on_the_scale():
    verdicts = verdicts_of("label,level", "3.5,", ",4.25", criterion=HELPFUL)
    assert [(verdict.label, verdict.level) for verdict in verdicts] == [(None, 3.5), (None, 4.25)]
    assert "from 1 to 5" in problems_of(verdicts_of, "level", "0.4", criterion=HELPFUL)[0]
    assert "has no levels" in problems_of(verdicts_of, "level", "1")[0]


def test_two_verdicts_on_one_question_need_a_repeat_or_an_order():
    twice = b"item_id,judge,order,label\np,j,ab,a\np,j,BA,b\n"
    assert [entry.verdict.order for entry in read_verdicts(twice, "v", [BETTER])] == ["ab", "ba"]
    [problem] = problems_of(read_verdicts, twice, "v", [BETTER], choices=Choices({"order": ""}))
    assert "Row 2 has another verdict" in problem
