"""Evidence tables, subsets and groups."""

import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from eventlm.errors import UserError
from eventlm.scripts.comparing import ALPHA, corrected_p_values
from eventlm.scripts.documents.subsets import groups_of
from eventlm.scripts.shares import wilson_interval
from eventlm.scripts.show import tables

SEED = "farmer delivered engine"


@pytest.mark.parametrize("seed", [SEED, "volcano erupted", "takeover", "bakers kneaded dough"])
@pytest.mark.parametrize("where", [None, {"town": "Ashford"}])
def test_the_export_has_the_printed_counts(scripts, seed, where):
    script = scripts.around(seed, where=where)
    table = scripts.evidence(script)
    assert list(table.groupby("step")["document"].nunique()) == [
        s["documents"] for s in script["steps"]
    ]
    assert list(table.groupby("step").size()) == [s["mentions"] for s in script["steps"]]
    assert not where or set(table["town"]) <= {"Ashford"}


def test_the_files_have_the_same_rows_and_a_formula_stays_text(scripts, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_ROWS", 2)
    for name in ("a.csv", "a.parquet"):
        cli("scripts", "volcano erupted", "--evidence", tmp_path / name)
    table, sheet = pd.read_parquet(tmp_path / "a.parquet"), pd.read_csv(tmp_path / "a.csv")
    pd.testing.assert_frame_equal(table, scripts.evidence(scripts.around("volcano erupted")))
    last = table.iloc[-1]
    assert [last[key] for key in ("agent", "predicate", "patient")] == [
        "The volcano",
        "buried",
        "the village",
    ]
    assert list(sheet["document"]) == [f"'{name}" for name in table["document"]]
    assert set(sheet["step (metadata)"]) == {"'=1+1"} and list(sheet["year"]) == list(table["year"])
    assert "Give its seed" in cli("scripts", "--evidence", tmp_path / "a.csv", fails=True)


def test_groups_add_up_and_each_is_a_subset(scripts):
    for column in ("town", "year"):
        script = scripts.around(SEED, by=column)
        groups, cells = script["by"]["groups"], script["by"]["steps"]
        assert sum(group["documents"] for group in groups) == script["situation_documents"]
        assert [sum(cell["documents"] for cell in own) for own in cells] == [
            s["documents"] for s in script["steps"]
        ]
        for group, cell in zip(groups, cells[0], strict=True):
            assert (
                scripts.around(SEED, where={column: group["value"]})["documents"]
                == cell["documents"]
            )


def test_values_of_one_column_are_alternatives_and_columns_all_apply(scripts, cli):
    def documents(*conditions):
        options = (word for each in conditions for word in ("--where", each))
        return json.loads(cli("scripts", SEED, "--json", *options))["documents"]

    assert documents("town=Ashford", "Town=bramley") == 24
    assert 0 < documents("town=Ashford", "year=2000..2009") < documents("town=Ashford") == 12


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"by": "city"}, 'no column "city". Its columns are: year, step, town'),
        ({"where": {"town": "x' OR '1'='1"}}, "Its values are: Ashford, Bramley"),
        ({"where": {"year": "1990"}}, r"Its values are: 2000\.\.2004"),
    ],
)
def test_an_unknown_column_or_value_lists_the_real_ones(scripts, asked, message):
    with pytest.raises(UserError, match=message):
        scripts.around(SEED, **asked)


def test_a_real_difference_is_marked_and_a_small_group_is_named(built, cli, tmp_path, monkeypatch):
    text = "The clerk opened shop {}. The clerk swept the floor. "
    sizes = {"north": 30, "$south$": 30, "east": 3}
    built(
        {
            "text": text.format(n + 100 * len(side) + 50)
            + "The clerk locked the door." * (side == "north"),
            "side": side,
        }
        for side, size in sizes.items()
        for n in range(size)
    )
    monkeypatch.chdir(tmp_path)
    printed = cli("scripts", "clerk opened shop", "--by", "side", "--svg", "a.svg")
    [locked] = [line for line in printed.splitlines() if "locked door  " in line]
    assert locked.split()[3:] == ["0", "(0-11)", "-", "100", "(89-100)", "+"]
    assert "Too small to compare: east (3)" in printed and printed.count(") +") == 1
    assert "$south$ (30)" in "".join(ElementTree.parse("a.svg").getroot().itertext())


@pytest.mark.parametrize("sizes", [[100, 100], [20, 30, 50, 100, 5]])
def test_shuffled_groups_are_seldom_marked(sizes):
    rng, group = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    holds = rng.random((15, len(group))) < np.linspace(0.05, 0.8, 15)[:, None]
    marked = [
        (
            corrected_p_values(
                holds @ np.eye(len(sizes), dtype=int)[rng.permutation(group)], np.array(sizes)
            )
            < ALPHA
        ).any()
        for _ in range(200)
    ]
    assert np.mean(marked) <= ALPHA


def test_wilsons_interval():
    assert np.allclose(wilson_interval(np.array(8), np.array(10)), (0.4902, 0.9433), atol=1e-4)


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (
            [*range(2008, 2023), None],
            [f"{y}..{y + 1}" for y in range(2008, 2022, 2)] + ["2022", "(none)"],
        ),
        (list(pd.date_range("2016-11-20", "2017-01-10").date), ["2016-11", "2016-12", "2017-01"]),
        (list(pd.date_range("2012-01-01", "2014-12-31").date), ["2012", "2013", "2014"]),
        (["b", "a", "b"], ["a", "b"]),
    ],
)
def test_dates_and_years_fall_into_periods(values, names):
    assert groups_of(pa.chunked_array([values]))[0] == names


def test_the_explorer_needs_no_model(scripts, cli, tmp_path):
    cli("scripts", SEED, "--html", tmp_path / "a.html")
    assert "deliver:farmer:engine" in (tmp_path / "a.html").read_text()
