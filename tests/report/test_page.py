"""A one-seed and a many-seed report, in headless Chromium at laptop and phone width."""

import re
from base64 import b64decode

import pytest
from playwright.sync_api import expect
from report.made_up import HOSTILE, REFERENCE, many_seeds, one_seed

from eventlm.report.folder import write_report

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

LAPTOP, PHONE = 1280, 390
RUNS = {"one seed": one_seed, "many seeds": many_seeds}
at_both_widths = pytest.mark.parametrize("width", [LAPTOP, PHONE])
on_both_reports = pytest.mark.parametrize("kind", RUNS)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    pages = {kind: tmp_path_factory.mktemp("report") / "report.html" for kind in RUNS}
    for kind, page in pages.items():
        write_report(page.parent, kind, HOSTILE, RUNS[kind](), REFERENCE, {HOSTILE: HOSTILE}, True)
        page.with_name("scripts.html").write_text("<title>Scripts</title>")
    return pages


def field(page, name):
    return page.locator(f"#items [name={name}]")


def expect_items(page, numbers):
    headings = [re.compile(f"^Item {number} of") for number in numbers]
    expect(page.locator("#found h4 small")).to_have_text(headings)


@on_both_reports
@at_both_widths
def test_it_opens_with_the_facts_and_verdicts_and_fits_the_window(visit, reports, kind, width):
    page = visit(reports[kind], width)
    seeds = {"one seed": "Training seeds0", "many seeds": "0, 1 and 2"}
    for fact in ("news.jsonl: 1,500 documents, 250,000 words", "1,200 train", seeds[kind]):
        expect(page.locator("#facts")).to_contain_text(fact)
    expect(page.locator("#facts")).to_be_in_viewport()
    expect(page.locator("#headline")).to_contain_text("Under PMI, a model beats the best baseline")
    expect(page.locator(".cards article")).to_have_count(4)
    answers = [re.compile("^By likelihood, the papers' rule: no"), re.compile("^Under PMI: rnnlm")]
    expect(page.locator(".cards article").first.locator(".answer")).to_have_text(answers)
    expect(page.locator("#verdicts h3").last).to_have_text(HOSTILE)
    expect(page.locator("#table-schema_measures")).to_contain_text("20 openings")
    assert page.evaluate("document.documentElement.scrollWidth") == width

    # A plot's text is 9 pt, so it is legible as long as the plot is hardly shrunk.
    scales = page.locator("img").evaluate_all("all => all.map(i => i.width / i.naturalWidth)")
    assert len(scales) == 3 and min(scales) > 0.95
    sizes = "all => all.map(each => parseFloat(getComputedStyle(each).fontSize))"
    assert min(page.locator("td, th, table small").evaluate_all(sizes)) >= 12


@on_both_reports
def test_a_wide_table_scrolls_by_keyboard_and_keeps_its_rows_names(visit, reports, kind):
    table = visit(reports[kind], PHONE).locator("#table-overview")
    expect(table.get_by_text("Scroll sideways")).to_be_visible()
    table.get_by_role("region").focus()
    last = table.get_by_role("columnheader", name=f"{HOSTILE}, PMI")
    expect(last).not_to_be_in_viewport()
    for _ in range(30):
        table.page.keyboard.press("ArrowRight")
    expect(last).to_be_in_viewport(ratio=0.9)
    expect(table.get_by_role("rowheader").first).to_be_in_viewport(ratio=0.9)


@on_both_reports
def test_captions_speak_only_of_what_is_there(visit, reports, kind):
    text, has_many = visit(reports[kind]).locator("main").text_content(), kind == "many seeds"
    for words in ("standard deviation", "over seeds", "control", "hollow", "dashed"):
        assert (words in text.lower()) == has_many, words
    assert ("One seed cannot show the luck of training" in text) != has_many


@on_both_reports
def test_the_page_defines_its_names_and_marks_baselines_and_the_best(visit, reports, kind):
    page = visit(reports[kind])
    defined = set(page.locator("#systems dt").all_text_contents())
    named = set(page.locator("tbody:is(.model, .baseline) [scope=row]").all_text_contents())
    assert {"rnnlm", "haqae", "overlap", "adjacent"} <= named <= defined
    expect(page.locator("#systems")).to_contain_text("What rnnlm is.")
    table = page.locator("#table-task-inc_pmi")
    expect(table.locator(".baseline th")).to_have_text(["Baselines", "overlap", "adjacent"])
    expect(table.locator("strong")).to_have_text(["90.0"] * 4)


@on_both_reports
def test_no_key_of_the_params_or_metrics_reaches_the_reader(visit, reports, kind):
    text = visit(reports[kind]).locator("body").text_content().partition('"use strict"')[0]
    text += reports[kind].with_name("tables.md").read_text()
    assert not re.findall(r"[a-z]+_[a-z]+|\b(?:train|perturb|evaluate)\.[a-z]+", text)


def test_a_printed_table_has_all_its_columns(visit, reports):
    page = visit(reports["many seeds"], 700)  # narrower than a sheet of A4
    page.emulate_media(media="print")
    edges = page.locator("th, td, img").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().right)"
    )
    assert 600 < max(edges) <= 700


@at_both_widths
def test_an_item_shows_each_choice_and_ties_as_ties(visit, reports, width):
    items = visit(reports["one seed"], width).locator("#found article")

    def expect_chips(item, by_candidate, undecided):
        for option, chips in zip(items.nth(item).locator("li").all(), by_candidate, strict=True):
            expect(option.locator(".chip")).to_have_text(chips)
        expect(items.nth(item).locator(".undecided .chip")).to_have_text(undecided)

    expect_chips(1, [[], ["rnnlm", "haqae", "overlap"], []], ["adjacent"])
    tie = "overlap tie of 2"
    expect_chips(2, [["rnnlm", "haqae", tie], [], [tie]], ["adjacent"])
    expect_chips(3, [[], ["rnnlm", "haqae"], []], ["overlap", "adjacent"])
    expect(items.nth(3)).to_contain_text("Tie between all 3 candidates")
    expect(items.first.locator(".candidate").nth(1)).to_have_text(f"{HOSTILE} sang song")

    field(items.page, "set").select_option("steps")
    expect(items.first).to_contain_text("No context is given")
    expect(items.first).to_contain_text("No event could be read")
    expect_chips(0, [[], []], ["rnnlm", "haqae", "overlap", "adjacent"])


def test_seeds_that_disagree_are_counted_under_each_candidate(visit, reports):
    options = visit(reports["many seeds"]).locator("#found article").first.locator("li")
    expect(options.nth(0).locator(".chip").first).to_have_text("rnnlm 2 of 3 runs")
    expect(options.nth(1).locator(".chip").first).to_have_text("rnnlm 1 of 3 runs")


@on_both_reports
@at_both_widths
def test_filters_narrow_the_list_and_back_undoes_each(visit, reports, kind, width):
    page = visit(reports[kind], width)
    count = page.locator("#count")
    expect(count).to_have_text("40 of 40 items match. Showing 10 of 40.")
    field(page, "rule").select_option("inc_pmi")
    field(page, "missed").select_option("rnnlm")
    expect_items(page, [10, 20, 30, 40])
    field(page, "tied").select_option("overlap")
    expect(count).to_have_text("2 of 40 items match.")
    expect_items(page, [20, 40])
    field(page, "got").select_option("overlap")
    expect(count).to_have_text("0 of 40 items match.")

    page.go_back()
    expect(field(page, "got")).to_have_value("")
    expect_items(page, [20, 40])
    page.go_back()
    expect(field(page, "tied")).to_have_value("")
    expect_items(page, [10, 20, 30, 40])
    page.reload()
    expect(field(page, "missed")).to_have_value("rnnlm")
    expect_items(page, [10, 20, 30, 40])
    page.go_back()
    expect(field(page, "missed")).to_have_value("")
    page.get_by_role("button", name="Show more").press("Enter")
    expect_items(page, range(1, 21))
    expect(page.locator("#found h4").nth(10)).to_be_focused()


@on_both_reports
@at_both_widths
def test_search_marks_its_matches_and_keeps_to_the_seed(visit, reports, kind, width):
    page = visit(reports[kind], width)
    page.get_by_label("Search").press_sequentially("STORM ")
    expect_items(page, [1, 2, 11, 12, 21, 22, 31, 32])
    expect(page.locator("#found mark")).to_have_text(["storm"] * 8)
    page.get_by_label("Only in the context").press("Space")
    expect_items(page, [1, 11, 21, 31])
    expect(page.locator("#found .seed mark")).to_have_count(4)
    page.go_back()
    expect(page.get_by_label("Only in the context")).not_to_be_checked()
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("")
    expect_items(page, range(1, 11))
    page.get_by_label("Search").fill("alert(1)")
    expect(page.locator("#found mark")).to_have_text(["alert(1)"] * 10)


def test_filters_outlast_a_link_to_a_section_and_a_visit_to_another_page(browser, reports):
    page = browser.new_page()
    page.goto(reports["one seed"].as_uri())
    page.get_by_label("Search").fill("storm hit")
    page.get_by_role("link", name="Verdicts").click()
    page.get_by_role("link", name="Scripts in the corpus").click()
    expect(page).to_have_title("Scripts")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("storm hit")
    expect_items(page, [1, 11, 21, 31])
    page.close()


def test_an_address_opens_its_items_and_ignores_what_is_not_on_offer(visit, reports):
    page = visit(reports["one seed"], fragment="#set=test&rule=order&got=nobody&shown=x")
    expect(page.locator("#count")).to_have_text("30 of 30 items match. Showing 10 of 30.")
    expect(page.locator("#count")).to_be_in_viewport()


@on_both_reports
@at_both_widths
def test_a_table_is_saved_as_latex(visit, reports, kind, width):
    page = visit(reports[kind], width)

    def save(form):
        with page.expect_download() as download:
            page.locator("#table-overview").get_by_text(f"Save {form}").press("Enter")
        return download.value

    saved = save("LaTeX")
    assert saved.suggested_filename == "overview.tex"
    for part in (r"\usepackage{booktabs", r"\label{tab:overview}", r"\textbf{90.0}$\uparrow$"):
        assert part in saved.path().read_text()


@on_both_reports
def test_every_tables_latex_is_that_of_the_file(visit, reports, kind):
    page = visit(reports[kind])
    links = page.get_by_text("Save LaTeX").evaluate_all("all => all.map(link => link.href)")
    assert len(links) == page.locator("table").count()
    saved = [b64decode(link.partition(",")[2]).decode().partition("\n")[2] for link in links]
    assert "\n".join(saved) == reports[kind].with_name("tables.tex").read_text().partition("\n")[2]
