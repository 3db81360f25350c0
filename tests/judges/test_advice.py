import pytest

from tests.support.studies import GROUNDED, HELPFUL
from workbench.domain.item import Item
from workbench.judges.advice import Profile


def profile(**parts):
    def filled(n):
        return {part: text.replace("#", "x" * n) for part, text in parts.items()}

    items = [Item(str(n), **({"output": "Words " + "x" * n} | filled(n))) for n in range(20)]
    return Profile.of(items, [GROUNDED, HELPFUL])


@pytest.mark.parametrize(
    ("parts", "task"),
    [
        ({"context": "A policy."}, "grounded"),
        ({"output_a": "A", "output_b": "B"}, "pairs"),
        ({"output": '{"name": "#"}'}, "json"),
        ({"output": "refund"}, "label"),
        ({"group": "g"}, "groups"),
        ({"reference": "It grew 9,91%."}, "figures"),
        ({"reference": "Paris"}, "short"),
        ({"reference": "A sentence that could be put in a great many other ways."}, "reference"),
        ({"task": "Solve 2x + 3 = 9."}, "reasoning"),
        ({"task": "Write a poem."}, "quality"),
    ],
)
def test_the_task_is_guessed_from_the_items(parts, task):
    assert profile(**parts).task == task


def test_a_model_is_warned_off_reasoning_unless_it_sees_a_reference():
    code = {"output": "```python\nprint('#')\n```"}
    assert profile(**code).misleads_a_model("quality", show_reference=True)
    assert profile().misleads_a_model("reasoning", show_reference=True)
    assert profile(**code, reference="x").misleads_a_model("quality", show_reference=False)
    assert not profile(**code, reference="x").misleads_a_model("quality", show_reference=True)
    assert not profile().misleads_a_model("quality", show_reference=True)
