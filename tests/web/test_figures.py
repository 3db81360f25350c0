"""Figures are words on screen, numbers in a download, and round on an axis."""

import io

import numpy as np
import pandas as pd
import pytest

from workbench.domain.digits import written_out
from workbench.domain.estimate import Estimate
from workbench.domain.phrases import percent
from workbench.formats.spreadsheet import to_csv
from workbench.formats.writing import to_excel
from workbench.presentation.tabulate import (
    Figure,
    Number,
    as_numbers,
    list_figures,
    share,
    tabulate,
)
from workbench.web.threshold_charts import round_ticks

GAP = Estimate(-0.123456, -0.2, 0.05, 1200)


def downloaded(table):
    return pd.read_csv(io.BytesIO(to_csv(as_numbers(table.cells, table.name))))


def test_excel_gets_numbers_as_numbers_and_a_formula_as_text():
    rows = [{"Judge": "=a", "Gap": Figure(GAP), "Odds": Number(np.float64(0.5))}]
    rows.append({"Judge": "b", "Odds": Number(np.inf)})
    file = pd.read_excel(io.BytesIO(to_excel(as_numbers(tabulate("t", rows).cells, "t"))))
    assert file.iloc[0].tolist() == ["=a", GAP.value, -0.2, 0.05, 1200, 0.5]
    assert file.iloc[1].isna().tolist() == [False, True, True, True, True, False]


def test_a_download_has_a_column_for_each_part_of_an_estimate():
    rows = [
        {"Judge": "=a", "Gap": Figure(GAP), "Share": Number(0.25, percent), "Items": 3},
        {"Judge": "b", "Gap": "Gives no labels", "Share": Number(None), "Items": 4},
        {"Judge": "c", "Gap": Figure(Estimate.undefined(0, "None.")), "Items": 5},
    ]
    table = tabulate("t", [row | {"Unused": share(None)} for row in rows])
    assert table.frame.to_numpy().tolist() == [
        ["=a", "-0.12 (-0.20 to 0.05)", "25%", 3],
        ["b", "Gives no labels", "", 4],
        ["c", "undefined", "", 5],
    ]
    file = downloaded(table)
    assert list(file) == [
        "Judge",
        "Gap",
        "Gap low",
        "Gap high",
        "Gap n",
        "Gap note",
        "Share",
        "Items",
    ]
    assert file.drop(columns="Gap note").iloc[0].tolist() == [
        "'=a",
        GAP.value,
        -0.2,
        0.05,
        1200,
        0.25,
        3,
    ]
    assert list(file.select_dtypes(exclude="number")) == ["Judge", "Gap note"]


def test_a_list_of_figures_downloads_as_numbers():
    table = list_figures("t", {"Gap": Figure(GAP), "Absent": Figure(None), "Count": 7})
    file = downloaded(table)
    assert file["Value"].tolist() == [GAP.value, 7]
    assert list(file.select_dtypes(exclude="number")) == ["Figure"]


@pytest.mark.parametrize(("spread", "scale"), [(1, 1), (8, 1), (1, 250)])
def test_ticks_are_round_numbers_in_their_true_places(spread, scale):
    logits = np.sort(np.random.default_rng(0).normal(0, spread, 200))
    thresholds = scale / (1 + np.exp(-logits))
    ticks = round_ticks(thresholds)
    assert 4 <= len(ticks) <= 8
    for place, name in ticks.items():
        assert np.interp(place, range(200), thresholds) == pytest.approx(float(name))
        assert len(name.replace(".", "").strip("0").lstrip("9")) <= 2
        assert "e" not in name


@pytest.mark.parametrize(
    ("value", "text"), [(3.8e-05, "0.000038"), (-0.0, "0"), (1e-300, "1e-300")]
)
def test_a_threshold_is_written_out_and_reads_back(value, text):
    assert (written_out(value), float(text)) == (text, value)
