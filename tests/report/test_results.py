"""A report's verdicts, tables and plots, from runs whose results are known."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.figure import Figure
from report.made_up import HOSTILE, REFERENCE, TIE, many_seeds, one_seed, predictions, run

from eventlm.evaluation.statistics import sign_flip_p
from eventlm.report import items, published, size_plots
from eventlm.report.accuracy_tables import overview, task_tables
from eventlm.report.colours import colours_of
from eventlm.report.exports import csv, markdown
from eventlm.report.gap_tables import perturbation_changes
from eventlm.report.latex import latex
from eventlm.report.model_tables import perplexities
from eventlm.report.plots import plots_of
from eventlm.report.results import Results
from eventlm.report.tables import Table, Value
from eventlm.report.verdicts import noise_note, verdicts_of


@pytest.fixture(scope="module")
def results():
    return Results(one_seed(), REFERENCE)


def row_of(table, label):
    line = next(line for line in markdown(table).splitlines() if line.startswith(f"| {label} |"))
    cells = line.replace("\N{NO-BREAK SPACE}", " ")[2:-2].split(" | ")
    return dict(zip(table.cells.columns, cells, strict=True))


def test_each_task_gets_a_verdict_against_its_own_best_baseline(results):
    inc, order, steps, _ = verdicts_of(results)
    assert inc.headline == "rnnlm beats the best baseline, but only under PMI."
    assert re.search(
        r"Its lead over the next model, haqae, is \+40.0 ± [\d.]+ points: beyond", inc.evidence
    )
    assert (
        "rnnlm under PMI, scores 90.0% against 45.8% for the best baseline, overlap" in inc.evidence
    )
    assert "is beyond noise." in inc.evidence and "Chance is 33.3%, on 80 items." in inc.evidence
    assert order.headline == "The best baseline beats every model."
    assert "50.0% against 100.0% for the best baseline, adjacent" in order.evidence
    assert steps.headline == "No model clearly beats the best baseline."
    assert "is within noise" in steps.evidence
    assert "20 items, of which 5 could not be read. No model is clearly above" in steps.evidence


def test_a_verdict_says_when_only_the_correction_puts_a_gap_within_noise():
    misses_five = predictions("vae", lambda rule, item: int(item < 5) if rule == "order" else TIE)
    results = Results([replace(run("vae"), predictions=misses_five)], REFERENCE)
    order = verdicts_of(results)[1]
    assert order.headline == "No model clearly beats the best baseline."
    assert "-16.7 ± 15.3 points, is within noise after correcting for 6 tests." in order.evidence


def test_one_seed_gives_an_exact_test_corrected_over_every_test(results):
    gaps = results.against_baselines
    ours = results.runs[0].predictions.query("rule == 'inc_pmi'")["credit"]
    theirs = results.baselines["overlap"].query("rule == 'inc'")["credit"]
    expected = sign_flip_p(ours.to_numpy() - theirs.to_numpy())
    row = gaps.query("system == 'rnnlm' and measure == 'inc_pmi'").iloc[0]
    assert len(gaps) == 12 and row["p"] == gaps["p"].min() == pytest.approx(expected, abs=0)
    assert row["p_holm"] == pytest.approx(12 * expected, abs=0)


def test_the_overview_marks_the_best_and_the_gaps_beyond_noise(results):
    table = overview(results)
    assert "| task | rnnlm | haqae | *overlap* | *adjacent* | chance | items |" in markdown(table)
    pmi, order = row_of(table, "Inverse Narrative Cloze, PMI"), row_of(table, "True order")
    assert re.fullmatch(r"\*\*90\.0\*\* \[8\d\.\d, 9\d\.\d\] ▲", pmi["rnnlm"])
    assert re.fullmatch(r"50\.0 \[[\d., ]+\]", pmi["haqae"])
    assert (pmi["chance"], pmi["items"], pmi["overlap"][:4]) == ("33.3", "80", "45.8")
    assert order["rnnlm"].endswith("▼") and order["adjacent"].startswith("**100.0**")
    assert "pool the items of dev and test" in table.note and "5 of 20 (Steps)" in table.note


def test_task_files_are_never_pooled():
    results = Results(many_seeds(), REFERENCE)
    for table, rules in ((results.accuracy, "rule"), (results.comparisons, "measure")):
        assert set(table["set"][table[rules].str.startswith("accuracy")]) == {"steps", "mine"}
    (changes,) = perturbation_changes(results)
    assert {"Inverse Narrative Cloze, PMI", "Steps", "perplexity"} < set(changes.cells)
    assert not any("_pmi" in column for column in changes.cells)


@pytest.mark.parametrize("is_stale", [False, True])
def test_a_model_that_met_other_items_is_neither_tested_nor_best(is_stale):
    perfect = predictions("vae", lambda rule, item: 0)
    other = replace(run("vae", data="other"), predictions=perfect)
    if is_stale:
        other = replace(run("vae"), predictions=perfect[perfect["item"] < 25])
    results = Results([run("rnnlm"), other], REFERENCE)
    assert set(results.against_baselines["system"]) == {"rnnlm"}
    row = row_of(overview(results), "Inverse Narrative Cloze, PMI")
    assert row["vae"].startswith("100.0") and row["rnnlm"].startswith("**90.0**")
    assert "not compared: vae" in noise_note(results)


def test_a_run_with_no_comparable_model_says_so():
    stale = run("rnnlm")
    results = Results([replace(stale, predictions=stale.predictions.query("item < 5"))], REFERENCE)
    assert {each.headline for each in verdicts_of(results)} == {"There is nothing to compare."}
    assert "▲" not in markdown(overview(results)).partition("| task |")[2]


def test_the_lowest_perplexity_is_best_only_among_equal_vocabularies(results):
    assert row_of(perplexities(results), "rnnlm")["test perplexity"] == "**70.0**"
    small = {"dev": {"perplexity": 9.0, "oov_rate": 40.0}}
    mixed = Results([run("rnnlm"), replace(run("haqae"), metrics=small)], REFERENCE)
    assert "**" not in markdown(perplexities(mixed))


def test_a_tables_csv_has_numbers_and_says_which_rows_are_baselines(results):
    header, first, *_, last = csv(next(task_tables(results))).splitlines()
    assert header.startswith("system,kind,dev,dev low,dev high,test,")
    assert first.startswith("rnnlm,model,50,") and last.startswith("adjacent,baseline,33.333,")


def test_a_large_table_is_cut_into_labelled_parts_that_lose_no_cell():
    cells = [
        [f"row{r}", *(Value(f"{r}.{c}", {}, "[10.0, 20.0]") for c in range(9))] for r in range(20)
    ]
    text = latex(Table("a b", "Title", "Note", pd.DataFrame(cells, columns=list("abcdefghij"))))
    labels = re.findall(r"\\label\{(.*)\}", text)
    assert labels == ["tab:a-b", "tab:a-b:2", "tab:a-b:3", "tab:a-b:4"]
    assert text.count(r"\resizebox") == 4 and text.count("row7 &") == 2
    found = re.findall(r"& (\d+\.\d)(?= )", text)
    assert sorted(found) == sorted(cell.text for row in cells for cell in row[1:])


def test_a_users_title_stays_text(results):
    table = list(task_tables(results))[-1]
    assert table.title == HOSTILE
    assert not re.search(r"(?<!\\)<(img|/script)", markdown(table))
    assert not re.search(r"<|(?<!\\)&amp|x_|\{\{ 7", latex(table))


def test_the_browser_takes_fewer_items_to_keep_the_page_small(results, monkeypatch):
    def shown():
        return len(items.browser_data(results)["sets"][0]["tasks"][0]["items"])

    assert shown() == 40
    monkeypatch.setattr(items, "MAX_BYTES", 6000)
    assert 1 < shown() < 40


def texts_of(plot):
    return [each.text for each in ElementTree.fromstring(plot.svg()).findall(".//{*}text")]


@pytest.mark.slow
def test_curves_pay_for_latents_and_show_the_codebook():
    plots = {plot.name: plot for plot in plots_of(Results([run("haqae")], REFERENCE))}
    texts = texts_of(plots["learning_curves"])
    ticks = texts[texts.index("step") + 1 : texts.index("dev perplexity")]
    assert ticks and all(120 <= float(tick) <= 260 for tick in ticks)  # it falls from 250 to 130
    assert "codebook size: 64" in texts_of(plots["code_usage"])


@pytest.mark.slow
def test_a_system_has_one_colour_in_every_plot():
    sizes = [{"train.max_sequences": size} for size in (100, None)]
    results = Results([run(m, **size) for m in ("rnnlm", "haqae") for size in sizes], REFERENCE)
    colours = colours_of(results)
    rnnlm, haqae = colours["rnnlm"], colours["haqae"]
    used = {
        plot.name: {colour for colour in (rnnlm, haqae) if colour in plot.svg()}
        for plot in plots_of(results)
    }
    assert rnnlm != haqae == colours["haqae, 100 sequences"]
    assert used.pop("code_usage") == {haqae}
    assert list(used) == ["accuracy", "accuracy_by_size", "training_size", "learning_curves"]
    assert all(each == {rnnlm, haqae} for each in used.values())


def test_accuracy_by_size_has_each_size_beside_the_published_figures(monkeypatch):
    drawn = {}

    def keep_lines(title, height, draw):
        draw(axes := Figure().add_subplot())
        drawn[title] = [(line.get_label(), line.get_xydata().tolist()) for line in axes.lines]

    monkeypatch.setattr(size_plots, "panel", keep_lines)
    monkeypatch.setattr(published, "SETS", ("elsewhere", "test"))
    control = {"perturb.kind": "permute", "train.originals_only": True}
    runs = [run("haqae", **{"train.max_sequences": size}) for size in (None, 100)]
    results = Results([*runs, run("haqae", **control), run("mine")], REFERENCE)
    size_plots.accuracy_by_size(results, colours_of(results))

    def stars(lines):
        return [point for _, points in lines for point in points if point[0] > 1200]

    first, *others = drawn
    assert first == "Inverse Narrative Cloze, by likelihood: test"
    assert dict(drawn[first])["haqae"] == [[100, 50], [1200, 50]]
    assert dict(drawn[first])["overlap"][0][1] == pytest.approx(45.8, abs=0.05)
    assert stars(drawn[first]) == [[7_100_000, 33.85]]
    assert len(others) == 6 and not any(stars(drawn[title]) for title in others)


def test_runs_of_one_model_that_took_different_steps_are_said_to():
    short = run("rnnlm")
    long = replace(run("rnnlm", **{"perturb.kind": "mask"}), curve=short.curve.assign(step=9000))
    assert "to 9,000 training steps" in noise_note(Results([short, long], REFERENCE))
    assert "training steps" not in noise_note(Results([short], REFERENCE))
