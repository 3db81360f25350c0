import pytest

from workbench.domain.estimate import Estimate
from workbench.domain.phrases import in_words, percent, with_interval


@pytest.mark.parametrize(
    ("share", "written"),
    [(0, "0%"), (0.0004, "<0.1%"), (0.004, "0.4%"), (0.894, "89%"), (0.996, "99.6%"), (1, "100%")],
)
def test_a_percentage_is_never_rounded_to_none_or_all(share, written):
    assert percent(share) == written


def test_a_list_has_one_conjunction():
    assert [in_words("abc"[:n], "or") for n in range(4)] == ["", "a", "a or b", "a, b or c"]


def test_an_estimate_is_written_with_its_interval_or_as_undefined():
    assert with_interval(Estimate(-0.001, -0.2, 0.315001, 9)) == "0.00 (-0.20 to 0.32)"
    assert with_interval(Estimate.undefined(0, "No items.")) == "undefined"
