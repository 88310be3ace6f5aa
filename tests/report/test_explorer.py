"""The explorer, in headless Chromium."""

import csv
import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from eventlm.report import explorer as writer
from eventlm.scripts.show.display import CUES
from eventlm.scripts.show.drawing import svg_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

PHONE, WIDE = 390, 1280
HOSTILE = '</script><!--<img src=x onerror="alert(1)">{{ 7 * 7 }}&amp;' + "W" * 300
both_widths = pytest.mark.parametrize("width", [WIDE, PHONE])


def made_up(id_, events, order=(), size=60, held=30, note=None):
    """A script and its sample. Every document tells every step, the last one first."""
    steps, sentences = [], []
    for n, (agent, verb, patient) in enumerate(events):
        # The emoji is one character to Python, and two to JavaScript.
        text = f"🚨 Then {agent} {verb} a {patient}."
        parts = [(agent, 1), (verb, None), (patient, 0)]
        starts = [7, 8 + len(agent), len(text) - 1 - len(patient)]
        marks = [[at, at + len(w), n, role] for at, (w, role) in zip(starts, parts, strict=True)]
        sentences.append([len(events) - n, text, [n], marks])
        step = {"name": verb, "phrase": f"{agent} {verb} {patient}", "documents": min(size, 40)}
        step["parts"] = [{"text": word, "role": role} for word, role in parts]
        steps.append(step | {"paraphrases": ["detain"] * (verb == "arrested")})

    def quote(n):
        number, text, _, marks = sentences[n]
        marks = [{"start": start, "end": end, "role": role} for start, end, _, role in marks]
        return {"document": "d0", "sentence": number, "text": text, "marks": marks}

    def arrow(before, after):
        votes = [quote(before) | {"cue": cue, "then": quote(after)} for cue in CUES]
        counts = {"before": before, "after": after, "documents": 9, "against": 2}
        return counts | {"evidence": votes, "evidence_against": votes[:1]}

    roles = [{"name": n, "fillers": [n, "décret"], "documents": 30} for n in ("man", "police")]
    script = {"id": id_, "title": steps[0]["phrase"] if steps else "cat flew plane", "note": note}
    script |= {"documents": 40, "situation_documents": size, "roles": roles, "steps": steps}
    script |= {"order": [arrow(*pair) for pair in order], "branches": []}
    path = list(range(len(steps)))
    document = {"path": path, "is_whole": True, "cells": ["Mr. Lee", None, "=1+1"]}
    document["sentences"] = [[0, "It was a rapid day.", [], []], *sentences[::-1]]
    departure = {"document": "d1", "missing": path[:1], "reversed": []}
    extra = ["man", "police", "outlet"]
    paths = [{"steps": path, "documents": 35}]
    return script, {
        "variants": {"distinct": 4, "paths": paths, "departures": [departure]},
        "cues": [[{"word": 1, "date": 1, "tense": 3, "telling": 4}, {"word": 2}] for _ in order],
        "columns": [
            "document",
            "script",
            "title",
            "path",
            *(verb for _, verb, _ in events),
            *extra,
        ],
        "documents": [document | {"name": f"d{n}"} for n in range(min(held, size))],
        "file": f"title: {id_}\n",
    }


def compared(script, values=("north", "south", "east")):
    """The last step is told more in the second group, and the third group is small."""
    groups = [
        {"value": v, "documents": 3 if n > 1 else 30, "is_small": n > 1}
        for n, v in enumerate(values)
    ]
    cell = {"share": 0.5, "low": 0.33, "high": 0.67, "p": 0.9, "differs": None}
    cells = [[cell] * len(groups) for _ in script["steps"]]
    cells[-1][1] = {"share": 0.9, "low": 0.74, "high": 0.97, "p": 0.01, "differs": "higher"}
    return script | {"by": {"column": "side", "groups": groups, "steps": cells}}


def write(path, *pairs, **options):
    writer.write_explorer(path, [s for s, _ in pairs], [s for _, s in pairs], 200, **options)
    return path


TRIAL = [("police", "arrested", "man"), ("jury", "convicted", "man"), ("jury", "heard", "man")]
ARREST = made_up("kind/arrest", TRIAL, [(0, 1)], size=80)
BILL = made_up("kind/pass", [("senate", "passed", "bill"), ("she", "signed", "bill")], [(0, 1)], 30)
NASTY = made_up(
    HOSTILE,
    [(HOSTILE, f"{HOSTILE}{n}", HOSTILE) for n in range(8)],
    [(0, 1), (0, 2), (0, 3), (3, 4)],
    held=2,
    note=HOSTILE,
)
EMPTY = made_up("fly:cat", [], size=0, note="No document holds this event.")


@pytest.fixture(scope="module")
def explorer(tmp_path_factory):
    nasty = compared(NASTY[0], [HOSTILE] * 3), NASTY[1]
    return write(tmp_path_factory.mktemp("report") / "scripts.html", ARREST, BILL, nasty, EMPTY)


def link(pair, **fields):
    return f"#{urlencode({'script': pair[0]['id'], **fields})}"


def choose(page, text):
    """Reach a link or a button with Tab alone, and press Enter."""
    for _ in range(60):
        page.keyboard.press("Tab")
        if text in page.evaluate("document.activeElement.closest('a, button')?.textContent ?? ''"):
            return page.keyboard.press("Enter")
    pytest.fail(f"Tab does not reach {text}")


@both_widths
def test_the_keyboard_goes_from_the_kinds_to_a_documents_path_and_back(visit, explorer, width):
    page = visit(explorer, width)
    expect(page.locator("#about")).to_contain_text("2 kinds, and 90 (45%) are of no kind")
    expect(page.locator("#list a").first).to_have_text(
        "1.police arrested manarrested → convicted80 (40%)"
    )
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#script h1")).to_be_focused()
    expect(page.locator("#roles li")).to_contain_text(["man in 38%", "police in 38%"])
    expect(page.locator("#side .row")).to_have_text(
        [
            "1.police arrested man50% (40)",
            "2.jury convicted manafter step 150% (40)",
            "jury heard man50% (40)",
        ]
    )
    choose(page, "jury convicted man")
    expect(page.locator("#side .sample")).to_contain_text("30 of these 40 documents")
    expect(page.locator("#side code")).to_have_text(
        "eventlm scripts kind/arrest --evidence evidence.csv"
    )
    choose(page, "Document d1")
    expect(page.locator("#side h2")).to_have_text("Document d1")
    expect(page.locator("#side h2")).to_be_in_viewport()
    expect(page.locator("#side .path")).to_have_text("arrested → convicted → heard")
    expect(page.locator(".text .pill")).to_have_text(["heard", "convicted", "arrested"])
    marks = page.locator(".text li").last.locator("mark")
    expect(marks).to_have_text(["police", "arrested", "man"])
    ink = page.locator("#roles mark").first.evaluate("mark => getComputedStyle(mark).color")
    expect(marks.last).to_have_css("color", ink)
    page.go_back()
    expect(page.get_by_role("link", name="Document d1", exact=True).last).to_be_focused()
    choose(page, "Show more")
    expect(page.locator("#side blockquote")).to_have_count(30)
    page.keyboard.press("Escape")
    expect(page.locator("#side .row").nth(1)).to_be_focused()
    page.locator("#script h1").focus()
    choose(page, "arrested → convicted → heard")
    expect(page.locator("#side")).to_contain_text("The path of 35 documents.")
    expect(page.locator("#side cite a").first).to_be_in_viewport()


@both_widths
def test_an_arrow_gives_every_cue_and_numbers_sentences_from_one(visit, explorer, width):
    page = visit(explorer, width, link(BILL, step="passed"))
    choose(page, "signed")
    side = page.locator("#side")
    expect(side).to_contain_text("1 by dates, 3 by tense, 4 by the order of telling")
    expect(side.locator("h3")).to_contain_text(["9 documents", "2 documents"])
    expect(side.locator("li .note")).to_have_text([f"By {CUES[c]}:" for c in [*CUES, "word"]])
    expect(side.locator("li").first.locator("blockquote")).to_contain_text(["signed", "passed"])
    expect(side.locator("cite").first).to_have_text("Document d0, sentences 2 and 3")


def test_the_figures_steps_and_arrows_open_their_sentences(visit, explorer):
    page = visit(explorer, fragment=link(BILL))
    page.click('[data-step="1"]')
    expect(page.locator("#side h2")).to_have_text("2. she signed bill")
    page.locator(".order polygon").click(force=True)
    expect(page.locator("#side h2")).to_have_text("passed → signed")


@both_widths
def test_a_comparison_gives_shares_intervals_and_small_groups(visit, tmp_path, width):
    page = visit(write(tmp_path / "a.html", (compared(BILL[0]), BILL[1]), has_list=False), width)
    expect(page.locator("#by")).to_contain_text("Too small to compare: east (3).")
    expect(page.locator("#by caption")).to_have_text(["she signed bill", "senate passed bill"])
    rows = page.locator("#by table").first.locator("tr")
    expect(rows).to_have_text(["north50% (33\u201367)", "south90% (74\u201397) higher"])
    track, drawn = (rows.last.locator(s).bounding_box() for s in (".interval", ".interval i"))
    assert (drawn["x"] - track["x"]) / track["width"] == pytest.approx(0.74, abs=0.01)
    assert drawn["width"] / track["width"] == pytest.approx(0.23, abs=0.01)


def test_search_takes_whole_words_in_any_inflection_and_shows_the_match(visit, explorer):
    page = visit(explorer)
    for query, hits in {
        "convicting": ["convicted"],
        "jury  Hears": ["jury", "heard"],
        "detained": ["detain"],
        "decret": ["décret"] * 4,
        "days": ["day"] * 3,
        "rape": [],
        "sign (": ["signed"],
    }.items():
        page.fill("#search", query)
        expect(page.locator("#list .hit")).to_have_text(hits)
        expect(page.get_by_role("status")).to_contain_text(
            f"In {hits.count(hits[0]) if hits else 0} of"
        )
    page.keyboard.press("Enter")
    expect(page.locator("#side h2")).to_have_text("2. she signed bill")
    page.go_back()
    expect(page.locator("#search")).to_have_value("sign (")


@both_widths
def test_a_link_outlives_a_rebuild_or_says_what_is_gone(visit, tmp_path, width):
    page = visit(write(tmp_path / "a.html", ARREST, BILL), width, link(ARREST))
    choose(page, "jury heard man")
    write(tmp_path / "a.html", BILL, made_up("kind/arrest", TRIAL[::-1]))
    page.reload()
    expect(page.locator("#side h2")).to_have_text("jury heard man")
    expect(page.locator("#side blockquote").first).to_be_in_viewport()
    write(tmp_path / "a.html", made_up("kind/arrest", TRIAL[:2]))
    page.reload()
    expect(page.get_by_role("alert")).to_have_text("The step “heard” is not in this file.")
    expect(page.locator("blockquote")).to_have_count(0)
    write(tmp_path / "a.html")
    page.reload()
    expect(page.get_by_role("alert")).to_have_text("The script “kind/arrest” is not in this file.")
    expect(page.locator("#about")).to_contain_text("No kind")


def test_the_saved_files_are_the_script_the_table_and_the_figure(visit, explorer):
    page = visit(explorer, fragment=link(ARREST))

    def saved(button):
        with page.expect_download() as saving:
            choose(page, button)
        return saving.value.suggested_filename, saving.value.path().read_text("utf-8-sig")

    assert saved("Script file") == ("police-arrested-man.yaml", ARREST[1]["file"])
    name, table = saved("Table (sample)")
    header, first, *rest = csv.reader(table.splitlines())
    assert (name, header, len(rest)) == ("police-arrested-man.sample.csv", ARREST[1]["columns"], 29)
    assert first[3:5] == ["arrested > convicted > heard", "🚨 Then police arrested a man."]
    assert first[-3:] == ["Mr. Lee", "", "'=1+1"]
    assert saved("Figure")[1] == svg_of(ARREST[0])
    page.goto(explorer.as_uri() + link(BILL))
    expect(page.locator("#save")).not_to_contain_text("sample")


@both_widths
def test_corpus_text_stays_text_and_never_widens_the_page(visit, explorer, width):
    page, names = visit(explorer, width), [step["name"] for step in NASTY[0]["steps"]]
    views = {"step": names[1], "arrow": " > ".join(names[:2]), "path": " > ".join(names)}
    views["document"] = "d0"
    for fragment in ("", link(NASTY), *(link(NASTY, **{k: v}) for k, v in views.items())):
        page.goto(explorer.as_uri() + (fragment or "#"))
        expect(page.locator("#side" if fragment else "#list")).to_contain_text(HOSTILE)
        expect(page.get_by_role("alert")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), fragment
        assert page.locator("img").count() == 0 and page.locator("script").count() == 2
    page.goto(explorer.as_uri() + link(EMPTY))
    expect(page.locator("header")).to_contain_text(EMPTY[0]["note"])


def test_the_page_keeps_to_its_size_and_small_scripts_stay_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "PAGE_BYTES", writer.FORMS_BYTES + 100_000)
    script, sample = made_up("kind/large", TRIAL, [(0, 1)], size=2000, held=2000)
    script["order"][0]["evidence"] *= 500
    script = compared(script, map(str, range(3000)))
    text = write(tmp_path / "a.html", (script, sample), BILL, has_list=False).read_text()
    data = text.partition('id="data">')[2].partition("</script>")[0]
    large, small = json.loads(data)["scripts"]
    assert 90_000 < len(data) < 101_000 and len(small["documents"]) == 30
    assert len(large["by"]["groups"]) + large["by"]["more"] == 3000
