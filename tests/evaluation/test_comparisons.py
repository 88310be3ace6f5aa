import pandas as pd

from eventlm.report.latex import latex
from eventlm.report.markdown import markdown
from eventlm.report.runs import Run, systems_of
from eventlm.report.summary import comparison_table
from eventlm.report.tables import Table
from eventlm.spreadsheets import guarded_csv


def run(model, kind, seed, credit, **varied):
    predictions = pd.DataFrame({"set": "test", "rule": "inc", "credit": [credit, 0.0]})
    varied |= {"perturb.kind": kind, "train.seed": seed}
    return Run(model, varied, 1, {"test": {"perplexity": 9}}, predictions, None, "")


def test_runs_pair_by_seed_within_a_model_when_a_cell_has_failed():
    runs = [run("haqae", "none", seed, seed / 4, **{"model.haqae.codes": 8}) for seed in (0, 2)]
    runs += [run("haqae", "mask", seed, 1, **{"model.haqae.codes": 8}) for seed in (0, 1, 2)]
    first = comparison_table(systems_of([run("rnnlm", "none", 0, 0), *runs])).iloc[0]
    assert list(first[["against", "seeds", "gap"]]) == ["haqae, codes 8", 2, 37.5]


def test_dropouts_control_serves_masking_and_not_permutation():
    runs = [
        run("haqae", kind, 0, 1, **{"train.originals_only": False}) for kind in ("mask", "permute")
    ]
    runs.append(run("haqae", "dropout", 0, 0, **{"train.originals_only": True}))
    table = comparison_table(systems_of(runs))
    assert set(table["system"] + " / " + table["against"]) == {
        "haqae, mask / haqae, dropout control"
    }


def test_a_label_stays_text_in_every_export():
    cells = pd.DataFrame({"system": [r"=a|b_c <i> \x 5%"]})
    table = Table("name", "Title", "Note", cells)
    assert r"| =a\|b_c \<i> \\x 5% |" in markdown(table)
    assert r"b\_c \textless{}i\textgreater{} \textbackslash{}x 5\%" in latex(table)
    assert guarded_csv(cells.assign(gap=-1.5)).splitlines()[1] == r"'=a|b_c <i> \x 5%,-1.5"
    assert guarded_csv(cells.rename(columns={"system": "@x"})).startswith(("'@x", "\"'@x"))


def test_a_new_perturbation_is_tested_against_none_and_the_papers_three():
    kinds = "none", "permute", "dropout", "mask"
    runs = [run("rnnlm", kind, 0, 1) for kind in kinds]
    runs.append(run("rnnlm", "mine", 0, 1, **{"perturbation.mine.length": 2}))
    table = comparison_table(systems_of(runs))
    against = table.groupby("system")["against"].agg(set)
    assert against["rnnlm, mine, length 2"] == {"rnnlm", *(f"rnnlm, {k}" for k in kinds[1:])}
    assert against["rnnlm, mask"] == {"rnnlm"}


def test_denoising_is_tested_against_plain_reconstruction():
    key = "perturb.autoencoder.denoise"
    runs = [run("haqae", "mask", 0, 1, **{key: denoises}) for denoises in (True, False)]
    table = comparison_table(systems_of([run("haqae", "none", 0, 0), *runs]))
    against = table.groupby("system")["against"].agg(set)
    assert against["haqae, mask"] == {"haqae", "haqae, mask, not denoising"}
    assert against["haqae, mask, not denoising"] == {"haqae"}
