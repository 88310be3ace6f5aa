"""A report's verdicts, tables and plots, from runs whose results are known."""

import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
import support
from matplotlib.figure import Figure
from report.made_up import HOSTILE, REFERENCE, TIE, many_seeds, one_seed, predictions, run

from eventlm.evaluation.statistics import sign_flip_p
from eventlm.report import items, plots
from eventlm.report.accuracy_tables import overview, task_tables
from eventlm.report.latex import latex
from eventlm.report.markdown import markdown
from eventlm.report.model_tables import perplexities, perturbation_changes
from eventlm.report.plots import plots_of
from eventlm.report.results import Results
from eventlm.report.tables import Table, Value
from eventlm.report.verdicts import headline_of, noise_note, verdicts_of

PMI = "Inverse Narrative Cloze, PMI"


@pytest.fixture(scope="module")
def results():
    return Results(one_seed(), REFERENCE)


def row_of(table, label):
    line = next(line for line in markdown(table).splitlines() if line.startswith(f"| {label} |"))
    cells = line[2:-2].split(" | ")
    return dict(zip(table.cells.columns, cells, strict=True))


def test_each_task_and_rule_gets_a_verdict_against_its_own_best_baseline(results):
    inc, pmi, order, steps, *_ = verdicts_of(results)
    assert (inc.rule, pmi.rule) == ("By likelihood, the papers' rule", "Under PMI")
    assert inc.answer == "no model clearly beats the best baseline."
    assert "Its lead over the next model (haqae) is +0.0 ± " in inc.evidence
    assert pmi.answer == "rnnlm beats the best baseline."
    assert re.search(r"next model \(haqae\) is \+40.0 ± [\d.]+ points, beyond noise", pmi.evidence)
    assert "(rnnlm) scores 90.0% against 45.8% for the best baseline, overlap" in pmi.evidence
    assert "Chance is 33.3%, on 80 items." in pmi.evidence
    assert order.answer == "the best baseline beats every model."
    assert "50.0% against 100.0% for the best baseline, adjacent" in order.evidence
    assert "within noise" in steps.evidence
    assert "20 items, of which 5 could not be read. No model is clearly above" in steps.evidence


def test_a_lead_is_never_taken_across_rules():
    by_likelihood = predictions("haqae", lambda rule, item: int(rule != "inc" or item % 5 == 0))
    results = Results([run("rnnlm"), replace(run("haqae"), predictions=by_likelihood)], REFERENCE)
    inc, pmi, *_ = verdicts = verdicts_of(results)
    assert inc.answer == "haqae beats the best baseline." and "(rnnlm) is +30.0" in inc.evidence
    assert pmi.answer == "rnnlm beats the best baseline." and "(haqae) is +90.0" in pmi.evidence
    assert headline_of(verdicts) == (
        "By likelihood, the papers' rule, a model beats the best baseline on 1 of 4 tasks: Inverse "
        "Narrative Cloze. Under PMI, a model beats the best baseline on 1 of 2 tasks: Inverse "
        "Narrative Cloze."
    )


@pytest.mark.parametrize("tuning_set", ["dev", "nyt_val"])
def test_sets_that_choose_settings_are_in_no_verdict_or_pooled_gap(tuning_set):
    def renamed(table):
        return table.replace({"set": {"dev": tuning_set}})

    plain, masked = run("rnnlm"), run("rnnlm", **{"perturb.kind": "mask"})
    masked.predictions.loc[masked.predictions["set"] == "dev", "credit"] = 1.0
    runs = [replace(each, predictions=renamed(each.predictions)) for each in (plain, masked)]
    results = Results(runs, replace(REFERENCE, baselines=renamed(REFERENCE.baselines)))
    gaps = results.comparisons.query("measure == 'inc'").set_index("set")["gap"]
    assert (gaps[tuning_set], gaps["pooled"]) == (50, 0)
    assert "scores 50.0%" in verdicts_of(results)[0].evidence


def test_a_task_with_only_such_sets_has_a_table_and_no_verdict():
    def only_dev(table):
        return table[table["set"] == "dev"]

    runs = [replace(run("rnnlm"), predictions=only_dev(run("rnnlm").predictions))]
    results = Results(runs, replace(REFERENCE, baselines=only_dev(REFERENCE.baselines)))
    assert {each.outcome for each in verdicts_of(results)} == {"untested"}
    assert row_of(overview(results), "rnnlm")[PMI].startswith("**90.0**")


def test_a_verdict_says_when_only_the_correction_puts_a_gap_within_noise():
    misses_five = predictions("vae", lambda rule, item: int(item < 5) if rule == "order" else TIE)
    results = Results([replace(run("vae"), predictions=misses_five)], REFERENCE)
    order = verdicts_of(results)[2]
    assert order.answer == "no model clearly beats the best baseline."
    assert "-16.7 ± 15.3 points, within noise after the correction." in order.evidence


def test_one_seed_gives_an_exact_test_under_one_correction_with_the_leads(results):
    held_out = "set in ('blogs', 'test')"
    ours = results.runs[0].predictions.query(f"rule == 'inc_pmi' and {held_out}")["credit"]
    theirs = results.baselines["overlap"].query(f"rule == 'inc' and {held_out}")["credit"]
    expected, tests = sign_flip_p(ours.to_numpy() - theirs.to_numpy()), results.tests
    row = tests.query("system == 'rnnlm' and measure == 'inc_pmi'").iloc[0]
    assert len(tests) == 18 and row["p"] == tests["p"].min() == pytest.approx(expected, abs=0)
    assert row["p_holm"] == pytest.approx(18 * expected, abs=0)


def test_the_overview_marks_the_best_and_the_gaps_beyond_noise(results):
    table = overview(results)
    rnnlm, haqae, overlap, adjacent, chance, count = (
        row_of(table, name) for name in table.cells["system"]
    )
    assert rnnlm["Test perplexity"] == "**70.0**" and rnnlm[PMI] == "**90.0** ±6.7 ▲"
    assert re.fullmatch(r"50\.0 ±[\d.]+", haqae[PMI])
    assert (chance[PMI], count[PMI], overlap[PMI][:4]) == ("33.3", "80", "45.8")
    assert rnnlm["True order"].endswith("▼") and adjacent["True order"].startswith("**100.0**")
    assert "the cloze tasks: blogs and test" in table.note and "5 in Steps" in table.note


def test_task_files_are_never_pooled():
    results = Results(many_seeds(), REFERENCE)
    for table, rules in ((results.accuracy, "rule"), (results.comparisons, "measure")):
        assert set(table["set"][table[rules].str.startswith("accuracy")]) == {"steps", "mine"}
    (changes,) = perturbation_changes(results)
    assert {"Inverse Narrative Cloze, PMI", "Steps", "Test perplexity"} < set(changes.cells)
    assert not any("_pmi" in column for column in changes.cells)


@pytest.mark.parametrize("is_stale", [False, True])
def test_a_model_that_met_other_items_is_neither_tested_nor_best(is_stale):
    perfect = predictions("vae", lambda rule, item: 0)
    other = replace(run("vae", data="other"), predictions=perfect)
    if is_stale:
        other = replace(run("vae"), predictions=perfect[perfect["item"] < 25])
    results = Results([run("rnnlm"), other], REFERENCE)
    assert set(results.tests["system"]) == {"rnnlm"}
    vae, rnnlm = (row_of(overview(results), name)[PMI] for name in ("vae", "rnnlm"))
    assert vae.startswith("100.0") and rnnlm.startswith("**90.0**")
    assert "not compared: vae" in noise_note(results)


def test_a_run_with_no_comparable_model_says_so():
    stale = run("rnnlm")
    results = Results([replace(stale, predictions=stale.predictions.query("item < 5"))], REFERENCE)
    assert headline_of(verdicts_of(results)) == "No model could be tested against the baselines."
    assert "▲" not in markdown(overview(results)).partition("| system |")[2]


def test_the_lowest_perplexity_is_best_only_among_equal_vocabularies(results):
    assert row_of(perplexities(results), "rnnlm")["test, perplexity"] == "**70.0**"
    small = {"dev": {"perplexity": 9.0, "oov_rate": 40.0}}
    mixed = Results([run("rnnlm"), replace(run("haqae"), metrics=small)], REFERENCE)
    assert "**" not in markdown(perplexities(mixed))


def test_the_overview_is_one_wide_float_whose_rules_share_a_heading(results):
    text = latex(overview(results))
    assert re.findall(r"\\begin\{table.*", text) == [r"\begin{table*}"]
    assert r"\multicolumn{2}{c}{\shortstack{Inverse\\Narrative\\Cloze" in text
    assert "LL: by likelihood." in text


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_compiles_and_fits_the_page(tmp_path):
    results = Results(many_seeds(), REFERENCE)
    large = pd.DataFrame([[f"row {r}", *[Value("1.0", "±0.1")] * 20] for r in range(60)])
    tables = [overview(results), *perturbation_changes(results), *task_tables(results)]
    tables += [perplexities(results), Table("a b", "Title", "", large.rename(columns=str))]
    body = "\\clearpage".join(map(latex, tables))
    start = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(start + body + r"\end{document}")
    log = support.run(tmp_path, "pdflatex", "-halt-on-error", "paper.tex").stdout
    assert "Output written" in log and "too large" not in log
    assert max(map(float, re.findall(r"([\d.]+)pt too wide", log)), default=0) < 1


def test_a_users_title_stays_text(results):
    table = overview(results)
    assert f"{HOSTILE}, PMI" in table.cells
    assert not re.search(r"(?<!\\)<(img|/script)", markdown(table))
    assert not re.search(r"<|(?<!\\)&amp|x_|\{\{ 7", latex(table))


def test_the_browser_takes_fewer_items_to_keep_the_page_small(results, monkeypatch):
    def shown():
        return len(items.browser_data(results)["sets"][0]["tasks"][0]["items"])

    assert shown() == 40
    monkeypatch.setattr(items, "MAX_BYTES", 6000)
    assert 1 < shown() < 40


def texts_of(plot):
    return [each.text for each in ElementTree.fromstring(plot.svg).findall(".//{*}text")]


@pytest.mark.slow
def test_curves_pay_for_latents_and_show_the_codebook():
    plots = {plot.name: plot for plot in plots_of(Results([run("haqae")], REFERENCE))}
    texts = texts_of(plots["learning_curves"])
    ticks = texts[texts.index("step") + 1 : texts.index("dev perplexity")]
    assert ticks and all(120 <= float(tick) <= 260 for tick in ticks)  # it falls from 250 to 130
    assert "A codebook has 64 codes." in plots["code_usage"].note


@pytest.mark.slow
def test_a_system_has_one_colour_in_every_plot():
    sizes = [{"train.max_sequences": size} for size in (100, None)]
    results = Results([run(m, **size) for m in ("rnnlm", "haqae") for size in sizes], REFERENCE)
    colours = results.colours
    rnnlm, haqae = colours["rnnlm"], colours["haqae"]
    used = {
        plot.name: {colour for colour in (rnnlm, haqae) if colour in plot.svg}
        for plot in plots_of(results)
    }
    assert rnnlm != haqae == colours["haqae, 100 sequences"]
    assert used.pop("code_usage") == {haqae}
    assert list(used) == ["accuracy", "training_size", "learning_curves"]
    assert all(each == {rnnlm, haqae} for each in used.values())


def test_a_line_joins_a_systems_training_sizes(monkeypatch):
    drawn = {}

    def keep_lines(panels, height=0):
        for title, draw in panels:
            draw(axes := Figure().add_subplot())
            drawn[title] = {line.get_label(): line.get_xydata().tolist() for line in axes.lines}

    monkeypatch.setattr(plots, "svg_of", keep_lines)
    runs = [
        run("rnnlm", seed, **{"train.max_sequences": n}) for n in (None, 100) for seed in (0, 1)
    ]
    list(plots_of(Results(runs, REFERENCE)))
    assert drawn[PMI]["rnnlm"] == [[100, 90], [1200, 90]]
    assert drawn["Test perplexity"]["rnnlm"] == [[100, 70.5], [1200, 70.5]]


def test_runs_of_one_model_that_took_different_steps_are_said_to():
    short = run("rnnlm")
    long = replace(run("rnnlm", **{"perturb.kind": "mask"}), curve=short.curve.assign(step=9000))
    assert "to 9,000 training steps" in noise_note(Results([short, long], REFERENCE))
    assert "training steps" not in noise_note(Results([short], REFERENCE))
