"""Scripts in the terminal and in a notebook, and what the explorer is given."""

import json
import re

import pytest

from eventlm.scripts import corpus
from eventlm.scripts.show import sampling
from eventlm.scripts.show.display import outline, percent
from eventlm.scripts.show.printing import described, listed

SEED = "farmer delivered engine"


def test_only_none_and_all_are_shown_as_such():
    shares = [percent(count, 1000) for count in (0, 1, 125, 999, 1000)]
    assert shares == ["0%", "<1%", "13%", "99%", "100%"]


@pytest.mark.parametrize(
    ("arrows", "shown"),
    [([(0, 1), (1, 2), (2, 3)], "a > c > d"), ([(0, 1)], "d, c, a"), ([], "d, c, a")],
)
def test_an_outline_follows_the_arrows_unless_they_join_only_minor_steps(arrows, shown):
    steps = [{"name": n, "documents": d} for n, d in zip("abcd", (9, 5, 40, 50), strict=True)]
    order = [{"before": before, "after": after} for before, after in arrows]
    assert outline({"steps": steps, "order": order}, 3) == shown


def test_the_list_fits_a_screen_and_accounts_for_every_document(scripts, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    kinds = [scripts.around(SEED)] * 40
    lines = list(listed(kinds, 1000, None))
    assert len(lines) < 24 and max(map(len, lines)) <= 80
    assert lines[1].startswith(f" 1.    24  2%  {SEED}: delivered") and " > " in lines[1]
    assert lines[-2].startswith("Smaller kinds: 20, with 480 documents")
    assert lines[-1].startswith("Of no kind: 40 of 1,000 (4%)")
    assert list(listed(kinds, 1000, 0))[-2].startswith("40.")


def test_a_step_with_no_arrow_has_no_number(scripts):
    script = scripts.around(SEED)
    text = "\n".join(described(script | {"order": script["order"][:1]}, 0))
    assert re.findall(r"^\d+\.", text, re.M) == ["1.", "2."]
    assert text.count("Order not settled:\n- ") == 1


def test_variants_and_a_comparison_by_a_step_are_printed(scripts, cli):
    script = scripts.around(SEED, variants=True)
    path, names = script["variants"]["paths"][0], [step["name"] for step in script["steps"]]
    line = f"{path['documents']} +\\d+% +{' > '.join(names[n] for n in path['steps'])} "
    assert re.search(line, cli("scripts", SEED, "--variants"))
    printed = cli("scripts", SEED, "--by", f"step:{names[0]}").partition("95% interval")[2]
    assert f"with {names[0]}" in printed and script["steps"][0]["phrase"] not in printed


def test_a_script_is_a_dict_that_prints_short_and_draws_itself(scripts):
    script, kinds = scripts.around(SEED), scripts.recurring()
    assert json.loads(json.dumps([script, kinds])) == [script, kinds]
    assert SEED in repr(script) and len(repr(script)) < 250 and len(repr(kinds)) < 250 * len(kinds)
    script["steps"][0]["name"] = kinds[0]["title"] = "<b>$1"
    for page in (script._repr_html_(), kinds._repr_html_()):
        assert "<td>&lt;b&gt;$1</td>" in page
    assert "image/svg+xml" in script._repr_html_() and "<td>100%</td>" in script._repr_html_()


def test_a_sample_agrees_with_the_table_and_the_script_file(scripts, tmp_path):
    script = scripts.around(SEED)
    [sample], table = scripts.samples([script]), scripts.table(script)
    rows = table.dropna(subset="script").set_index("document", drop=False)
    assert sample["columns"] == list(table) and len(sample["documents"]) == len(rows) == 24
    names = [step["name"] for step in script["steps"]]
    for document in sample["documents"]:
        row = rows.loc[document["name"]]
        assert " > ".join(names[n] for n in document["path"]) == row["path"]
        assert document["cells"] == [v if v == v else None for v in row.iloc[4 + len(names) :]]
        _, text, steps, marks = document["sentences"][0]
        marked = {text[start:end]: role for start, end, _, role in marks}
        assert (text, steps, marked.pop("delivered")) == (row[names[0]], [0], None)
        assert [script["roles"][role]["name"] for role in marked.values()] == [*marked]
        assert document["sentences"][-1][2:] == [[], []]  # the boilerplate tells no step
    for edge, (agreeing, _) in zip(script["order"], sample["cues"], strict=True):
        assert sum(agreeing.values()) == edge["documents"]
    scripts.save(script, file := tmp_path / "mine.yaml")
    assert (
        sample["file"] == file.read_text() == next(scripts.samples([scripts.around(file)]))["file"]
    )


def test_a_long_document_keeps_only_the_sentences_that_tell_a_step(scripts, monkeypatch):
    monkeypatch.setattr(sampling, "WHOLE", 0)
    [sample] = scripts.samples([scripts.around(SEED)])
    for document in sample["documents"]:
        assert not document["is_whole"] and all(each[2] for each in document["sentences"])


@pytest.mark.parametrize("asked", [["zebra juggled"], [SEED, "--where", "town=Ashford"]])
def test_a_page_is_written_for_an_empty_script_and_for_a_subset(scripts, cli, tmp_path, asked):
    cli("scripts", *asked, "--by", "town", "--html", tmp_path / "a.html")
    held = (tmp_path / "a.html").read_text().count('"is_whole"')
    assert held == (12 if asked[0] == SEED else 0)


def test_the_page_of_the_kinds_finds_no_script_again(scripts, cli, tmp_path, monkeypatch):
    monkeypatch.delattr(corpus, "find")
    cli("scripts", "--html", tmp_path / "a.html")
    held = (tmp_path / "a.html").read_text().count('"is_whole"')
    assert held == sum(kind["situation_documents"] for kind in scripts.recurring()) > 0
