"""The report against figures that others have published for public data."""

import pytest
from pytest import approx

from tests.support.datasets import load_dataset
from tests.support.reports import criterion_json
from workbench.workflows.reporting import load_report

WINNING_RATES_AND_ADVANTAGES = {
    "gemini_flash": (0.6, 0.82),
    "gemini_pro": (0.8, 0.87),
    "gpt-4o": (0.9, 0.90),
    "llama-31": (0.6, 0.85),
    "gpt-4o-mini": (0.9, 0.89),
    "mistral-v03": (0.5, 0.83),
}
ACCURACY_AND_CONSISTENCY = {
    "chatgpt/vanilla": {
        "gptinst": (26.6, 62.0),
        "gptout": (41.5, 59.6),
        "manual": (34.8, 52.2),
        "natural": (81.5, 71.0),
        "neighbor": (19.4, 71.6),
    },
    "gpt-4/vanilla": {
        "gptinst": (86.4, 94.6),
        "gptout": (77.7, 93.6),
        "manual": (80.4, 82.6),
        "natural": (95.5, 95.0),
        "neighbor": (78.7, 93.3),
    },
}


def test_nq301(owner):
    report = criterion_json(load_report(load_dataset(owner, "nq301")))
    pair = report["annotators"]["pairs"][0]
    assert (pair["a"], pair["b"], pair["kappa"]["n"]) == ("h01", "h02", 1483)
    assert pair["kappa"]["value"] == approx(0.7347, abs=5e-5)
    bem, gpt = report["judges"]["bem"], report["judges"]["gpt-4"]
    assert (bem["labels"], bem["confusion"]) == (["yes", "no"], [[599, 217], [71, 601]])
    assert (bem["n"], bem["missing"], gpt["n"], gpt["missing"]) == (1488, 2, 1487, 3)
    assert (bem["kappa"]["value"], gpt["kappa"]["value"]) == approx((0.6166, 0.6951), abs=5e-5)
    assert [(band["n"], band["passed"]) for band in bem["bands"]] == [
        (623, 151), (109, 38), (86, 28), (42, 23), (55, 43), (573, 533),
    ]  # fmt: skip
    assert bem["calibration"]["auroc"]["value"] == approx(0.8527, abs=5e-5)
    assert bem["calibration"]["brier"]["score"]["value"] == approx(0.1620, abs=5e-5)
    assert (gpt["bands"], gpt["position_consistency"], gpt["weighted_kappa"]) == (None,) * 3

    people = report["annotators"]["individuals"]
    assert [person["name"] for person in people if person["tie_breaker"]] == ["h03"]
    assert gpt["alt_test"]["indicative"]


def test_cebab_stars(dataset):
    report = criterion_json(load_report(dataset("cebab-stars")))
    tests = {name: judge["alt_test"] for name, judge in report["judges"].items()}
    found = {name: (t["winning_rate"], round(t["advantage"], 2)) for name, t in tests.items()}
    assert found == WINNING_RATES_AND_ADVANTAGES
    assert not any(test["indicative"] or test["uninformative"] for test in tests.values())
    assert report["annotators"]["alpha"]["value"] == approx(0.6788, abs=5e-5)


@pytest.mark.parametrize("judge", ACCURACY_AND_CONSISTENCY)
def test_llmbar_subsets(dataset, judge):
    report = load_report(dataset("llmbar"), judges=[judge])
    found = criterion_json(report)["judges"][judge]
    figures = ("single_order_accuracy", "position_consistency")
    assert ACCURACY_AND_CONSISTENCY[judge] == {
        part["value"]: tuple(round(100 * part[figure]["value"], 1) for figure in figures)
        for part in found["slices"]["subset"]
    }
    if judge == "gpt-4/vanilla":
        assert found["position_consistency"]["value"] == approx(0.9284, abs=5e-5)
        assert (found["n"], found["accuracy"]["value"]) == (419, approx(0.8091, abs=5e-5))
