"""The explorer, in headless Chromium."""

import csv
import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from eventlm.report.explorer import write_explorer
from eventlm.scripts.show.drawing import svg_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

PHONE = 390
HOSTILE = '</script><!--<img src=x onerror="alert(1)">{{ 7 * 7 }}&amp;' + "W" * 300


def step_of(agent, verb, patient, paraphrases=()):
    # The emoji is one character to Python, and two to JavaScript.
    text = f"🚨 Then {agent} {verb} a {patient}."
    parts = [{"text": t, "role": role} for t, role in [(agent, 1), (verb, None), (patient, 0)]]
    starts = [7, 8 + len(agent), len(text) - 1 - len(patient)]
    marks = [
        {"start": start, "end": start + len(part["text"]), "role": part["role"]}
        for start, part in zip(starts, parts, strict=True)
    ]
    return {
        "lemma": verb,
        "paraphrases": list(paraphrases),
        "phrase": f"{agent} {verb} {patient}",
        "parts": parts,
        "documents": 40,
        "mentions": 45,
        "is_seed": False,
        "evidence": [
            {
                "document": f"on-{verb}",
                "sentence": 3,
                "text": text,
                "marks": marks,
                "metadata": {"outlet": f"={agent}"},
            }
        ],
    }


def script_of(steps, fillers, order=(), branches=(), note=None):
    def arrow(before, after):
        first, then = (steps[n]["evidence"][0] for n in (before, after))
        quote = first | {"cue": "tense", "then": then | {"sentence": 4}}
        counts = {"before": before, "after": after, "documents": 9, "against": 2}
        return counts | {"evidence": [quote], "evidence_against": [quote | {"cue": "telling"}]}

    return {
        "id": f"{steps[0]['lemma'][:8]}:" if steps else "fly:cat",
        "title": steps[0]["phrase"] if steps else "cat flew plane",
        "documents": 40,
        "situation_documents": 60,
        "note": note,
        "roles": [{"name": names[0], "fillers": names} for names in fillers],
        "steps": [step | {"is_seed": index == 0} for index, step in enumerate(steps)],
        "order": [arrow(*pair) for pair in order],
        "branches": list(branches),
    }


ARREST = script_of(
    [
        step_of("police", "arrested", "man", ["detain"]),
        *(step_of("jury", verb, "man") for verb in ("convicted", "acquitted", "heard")),
    ],
    [["man", "suspect"], ["police", "jury"]],
    [(0, 1), (0, 2)],
    [[1, 2]],
)
BILL = script_of(
    [step_of("senate", "passed", "bill"), *(step_of("president", "signed", "bill") for _ in "ab")],
    [["bill", "décret"], ["senate", "police"]],
    [(0, 1), (1, 2)],
)
NASTY = script_of(
    [step_of(HOSTILE, HOSTILE, HOSTILE, ["\ud800\0"]) for _ in range(12)],
    [[HOSTILE], [HOSTILE]],
    [(0, 1), (0, 2), (1, 3), (3, 4), (4, 5), (5, 6)],
    note=HOSTILE,
)
EMPTY = script_of([], [], note="No document holds this event.")


@pytest.fixture(scope="module")
def explorer(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "scripts.html"
    write_explorer(path, [ARREST, BILL, NASTY, EMPTY], f"A few articles. {HOSTILE}")
    return path


def link(script):
    return urlencode({"script": script["id"]})


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_search_reads_titles_steps_paraphrases_and_fillers(visit, explorer):
    page = visit(explorer)
    for query, found in {
        "Senate  passed": [BILL],
        "acquitted": [ARREST],
        "detain": [ARREST],
        "arrests": [ARREST],
        "signing": [BILL],
        "men hearing": [ARREST],
        "then senate": [BILL],
        "decret": [BILL],
        "police": [ARREST, BILL],
        "": [ARREST, BILL, NASTY, EMPTY],
    }.items():
        page.fill("#search", query)
        expect(page.locator("#list b")).to_have_text([script["title"] for script in found])
        expect(page.locator("#title")).to_have_text(found[0]["title"])
    expect(page.locator("#no-match")).to_be_hidden()
    page.fill("#search", "volcano (")
    expect(page.get_by_text('eventlm scripts "SEED" gives the script around any')).to_be_visible()
    expect(page.locator("main")).to_be_hidden()


def test_a_click_shows_the_sentences_marked_in_the_figures_colours(visit, explorer):
    page = visit(explorer)
    step = page.get_by_role("button", name="jury acquitted man, 40")
    step.click()
    expect(step).to_have_attribute("aria-pressed", "true")
    expect(page.locator("blockquote")).to_have_text("🚨 Then jury acquitted a man.")
    assert page.locator("blockquote mark").all_text_contents() == ["jury", "acquitted", "man"]
    ink = step.get_by_text("man", exact=True).evaluate("text => getComputedStyle(text).fill")
    expect(page.locator("blockquote mark").last).to_have_css("color", ink)
    expect(page.locator("cite")).to_have_text("Document on-acquitted, sentence 3 · outlet: =jury")
    expect(page.locator("dd")).to_have_text(
        ["police arrested man (9 documents for, 2 against)", "jury convicted man"]
    )
    page.get_by_role("button", name="jury heard man, 40").click()
    expect(page.locator("#step")).to_contain_text("does not settle its place in time")


@pytest.mark.parametrize("width", [1280, PHONE])
def test_the_keyboard_reaches_everything(visit, explorer, width):
    page = visit(explorer, width)
    press(page, "Tab", "ArrowDown", "ArrowDown", "Enter")
    expect(page.locator("#title")).to_have_text(BILL["title"])
    with page.expect_download() as saving:
        press(page, "Tab", "Enter")
    assert saving.value.suggested_filename == "senate-passed-bill.svg"
    press(page, "Tab", "Tab", "Tab", "ArrowDown", "Space")
    expect(page.locator("blockquote")).to_contain_text("president signed")
    press(page, "Escape")
    expect(page.locator('[data-step="1"]')).to_be_focused()
    press(page, "/", *"jury", "Enter")
    expect(page.locator("#title")).to_have_text(ARREST["title"])
    expect(page.locator("#title")).to_be_focused()


def test_back_retraces_the_way_and_reloading_keeps_the_place(visit, explorer):
    page = visit(explorer, PHONE)
    page.fill("#search", "police")
    entry = page.get_by_role("link", name="senate passed bill")
    entry.click()
    page.click('[data-step="2"]')
    page.click('[data-step="1"]')
    page.reload()
    expect(page.locator("blockquote")).to_contain_text("president signed")
    page.go_back()
    expect(page.locator("blockquote")).to_contain_text("senate passed")
    page.locator("#save-svg").focus()
    page.go_back()
    expect(page.locator("#search")).to_have_value("police")
    expect(entry).to_be_focused()


@pytest.mark.parametrize("script", [ARREST, NASTY], ids=["plain", "hostile"])
def test_the_saved_files_are_the_figure_and_the_script(visit, explorer, script):
    page = visit(explorer, fragment=f"#{link(script)}&step=1")

    def saved(button):
        with page.expect_download() as saving:
            page.get_by_role("button", name=button).click()
        return saving.value.path().read_text(encoding="utf-8")

    assert saved("Save SVG") == svg_of(script)
    assert json.dumps(json.loads(saved("Save JSON"))) == json.dumps(script)


def test_corpus_text_stays_text(visit, explorer):
    page = visit(explorer, fragment=f"#{link(NASTY)}&step=1")
    for selector in ("#about", "#title", "#caution", "h3", "blockquote", "cite"):
        expect(page.locator(selector)).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


@pytest.mark.parametrize("width", [PHONE, 800, 1280])
def test_the_page_never_scrolls_sideways(visit, explorer, width):
    page = visit(explorer, width)
    for fragment in (
        "",
        "query=volcano",
        *map(link, (ARREST, NASTY, EMPTY)),
        f"{link(NASTY)}&step=11",
        f"{link(NASTY)}&arrow=1",
    ):
        page.goto(f"{explorer.as_uri()}#{fragment}")
        assert fits_the_window(page), fragment


def test_on_a_phone_a_step_and_its_evidence_are_in_sight_together(visit, explorer):
    page = visit(explorer, PHONE, f"#{link(NASTY)}")
    step = page.locator('[data-step="4"]')
    step.click()
    box, sheet = step.bounding_box(), page.locator("#evidence").bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= sheet["y"] < 600
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#evidence")).not_to_be_in_viewport()


def test_quotes_may_lack_text_or_marks_and_marks_may_overlap(visit, tmp_path):
    marks = [{"start": a, "end": b, "role": 0} for a, b in [(6, 99), (0, 5), (2, 4)]]
    quotes = [
        {"document": 7, "sentence": 0, "text": text, "marks": marks, "metadata": {}}
        for text, marks in [(None, marks), ("It snowed.", []), ("Roads closed.", marks)]
    ]
    script = ARREST | {"steps": [step | {"evidence": quotes} for step in ARREST["steps"]]}
    write_explorer(tmp_path / "scripts.html", [script], "")
    page = visit(tmp_path / "scripts.html")
    expect(page.locator("#quotes li").first).to_contain_text("text is not stored")
    assert page.locator("blockquote").all_text_contents() == ["It snowed.", "Roads closed."]


def test_empty_results_say_why_and_a_stale_address_opens_no_other_script(visit, explorer, tmp_path):
    expect(visit(explorer, fragment=f"#{link(EMPTY)}").locator("#caution")).to_have_text(
        EMPTY["note"]
    )
    stale = visit(explorer, fragment="#script=0&step=x")
    expect(stale.get_by_role("alert")).to_contain_text("is not in this file")
    expect(stale.locator("main")).to_be_hidden()
    write_explorer(tmp_path / "scripts.html", [], "No articles.")
    expect(visit(tmp_path / "scripts.html").get_by_role("status")).to_contain_text("No recurring")


@pytest.mark.parametrize("width", [1280, PHONE])
def test_the_keyboard_reaches_an_arrows_sentences(visit, explorer, width):
    page = visit(explorer, width, f"#{link(BILL)}&step=0")
    page.locator("#evidence").focus()
    press(page, *["Tab"] * (2 if width == PHONE else 1), "Enter")
    expect(page.locator("#step")).to_contain_text("9 documents for, 2 against")
    expect(page.locator("h4")).to_have_text(["For", "Against"])
    expect(page.locator("#quotes li").first).to_contain_text("The tenses give the order.")
    expect(page.locator("blockquote").nth(1)).to_contain_text("president signed")


def test_a_click_on_an_arrow_shows_its_sentences(visit, explorer):
    page = visit(explorer, fragment=f"#{link(BILL)}")
    page.locator('.order[data-before="0"] polygon').click(force=True)
    expect(page.locator("h3")).to_have_text("senate passed bill → president signed bill")


def test_on_a_phone_steps_are_legible_and_close_leaves_no_dead_back(visit, explorer):
    page = visit(explorer, PHONE)
    page.locator("#list a").nth(2).click()
    scale = page.evaluate("document.querySelector('#figure svg').getScreenCTM().a")
    assert 13 * scale >= 11.5
    for _ in range(2):
        page.click('[data-step="1"]')
        page.get_by_role("button", name="Close").click()
        expect(page.locator("#close")).to_be_hidden()
    page.go_back()
    expect(page.locator("#list")).to_be_visible()


def test_the_saved_evidence_says_that_it_is_a_sample_and_stays_text(visit, explorer):
    page = visit(explorer, fragment=f"#{link(BILL)}")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save a sample of the evidence").click()
    assert saving.value.suggested_filename == "senate-passed-bill.sample.csv"
    rows = list(csv.DictReader(saving.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["outlet"] for row in rows] == ["'=senate", "'=president", "'=president"]
