"""Marked-up and damaged text gives the parser what the clean text gives it."""

import csv
import io
import json

import pytest
from corpus.reading import documents, read
from hypothesis import given
from hypothesis import strategies as st

from eventlm.corpus.normalise import MAX_WORD_CHARACTERS, clean, paragraphs, text_hash
from eventlm.corpus.repair import repaired
from eventlm.errors import UserError

SIGN, ARREST = "The minister didn't sign the treaty.", "Police arrested a man."
DAMAGED = [
    "The minister didn&#39;t sign the treaty.",
    "The&nbsp;minister didn&rsquo;t sign the treaty.",
    "The minister didn&amp;#x27;t sign the treaty.",
    "The minister didn&#146;t sign the treaty.",
    SIGN.replace("'", "\u2019").encode().decode("cp1252"),
    SIGN.replace("'", "\u2019").encode().decode("latin-1"),
    "The \x1b[1;31mminis\x1b[0m\x1b[Kter didn't sign the treaty.",
    "\x1b[?25lThe \x1b]8;;file:a\x1b\\minister\x1b]8;;\x07 didn't\x1b(B\x1b[m sign the treaty.",
    "<p>The minister didn&#39;t sign the <b>treaty</b>.</p>",
    '<P CLASS="a">The <A HREF="x">minister</A> didn\'t<BR>sign the treaty.<script>a()</script>',
    "&lt;p&gt;The minister didn&amp;#39;t sign the treaty.&lt;/p&gt;",
    "The minister _didn't_ sign the **treaty**.",
    "- The [minister](https://example.com/x) didn't sign the treaty.",
]


def as_csv(text):
    stream = io.StringIO()
    csv.writer(stream).writerows([["text"], [text]])
    return stream.getvalue()


@pytest.mark.parametrize("text", DAMAGED)
def test_damage_is_undone_wherever_text_is_kept(tmp_path, text):
    saved = {
        "a.txt": text,
        "a.md": text,
        "a.csv": as_csv(text),
        "a.json": json.dumps({"text": text}),
    }
    for name, content in saved.items():
        assert read(tmp_path / name, content)[0][1] == [SIGN], name
    [lines] = documents(tmp_path / "a.txt", format="sentences")
    [triples] = documents(tmp_path / "t", f"d|0|a|b|{text}|{text}", format="stonybrook_tuples")
    assert lines.sentences[0].text == triples.sentences[0].text == SIGN
    assert triples.sentences[0].triples[0].object == SIGN


@pytest.mark.slow
def test_a_negation_survives_entities_and_emphasis(cli, tmp_path):
    (tmp_path / "a.txt").write_text(
        DAMAGED[0] + "\n\nThe thief _never_ opened the door,--and left."
    )
    (tmp_path / "b.md").write_text("The team did _not_ win the cup.")
    rows = map(json.loads, cli("extract", tmp_path, "--no-filter").splitlines())
    negated = [(row["verb"], row["object"]) for row in rows if row["negated"]]
    assert negated[:2] + negated[-1:] == [("sign", "treaty"), ("opened", "door"), ("win", "cup")]


@pytest.mark.parametrize(
    "text",
    [
        "United <UAL.N> wrote to <lee@example.com> that a < b and c > d.",
        "AT&T bought R&D; this&not that.",
        "He said sh*t and f**k, and 2 * 3 * 4 is snake_case_name.",
        "Zoë paid £5 for a café crème in São Paulo\u2014twice.",
        "1984. That year\n    end of the Project Gutenberg era\n- or so\nthey said.",
    ],
)
def test_sound_text_is_left_as_it_is(text):
    assert repaired(text) == text
    assert paragraphs(text) == [clean(text)]


@given(st.lists(st.sampled_from([*"ab\n *_-=[]()<>&;#`\x0c\x1bé", "<p>", "&#0;", "\n\n", "]("])))
def test_any_text_gives_paragraphs_of_single_spaced_words(pieces):
    for paragraph in paragraphs(repaired("".join(pieces))):
        assert paragraph == " ".join(paragraph.split()) != ""


def test_a_repaired_copy_is_a_duplicate_of_the_clean_text():
    assert {text_hash(repaired(text)) for text in DAMAGED[:-2]} == {text_hash(SIGN)}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("didnt DOESNT Isnt", "didn't DOESN'T Isn't"),
        ("won`t can`t", "won't can't"),
        ("wont cant student", "wont cant student"),
    ],
)
def test_a_mistyped_negation_is_restored(typed, meant):
    assert clean(typed) == meant


@pytest.mark.parametrize(
    "text",
    [
        f"- {SIGN}\n- {ARREST}",
        f"\u2022 {SIGN}\n\u2022 {ARREST}",
        f"# {SIGN}\n{ARREST}",
        f"{SIGN}\n{'=' * 10_000}\n{ARREST}",
        f"{SIGN}\n~~~~~\n*{ARREST}*",
        f"<b>{SIGN}</b>\n\n{ARREST}",
        f"{SIGN}<br />\n<br />{ARREST}",
    ],
    ids=["bullets", "dots", "heading", "rule", "tildes", "few tags", "breaks"],
)
def test_typed_layout_separates_paragraphs(text):
    assert paragraphs(repaired(text)) == [SIGN, ARREST]


@pytest.mark.parametrize("unit", ["=", "=-", "(", "!?", "'s", "a.", "_"])
def test_the_tokeniser_never_meets_a_long_unbroken_run(unit):
    [paragraph] = paragraphs(f"{SIGN} {unit * 10_000} {ARREST}")
    assert paragraph.startswith(SIGN) and paragraph.endswith(ARREST)
    assert max(map(len, paragraph.split())) <= MAX_WORD_CHARACTERS


PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>Site sells ads</title>
<style>p {{ color: red }}</style></head><body><nav><a href="/">Readers like us</a></nav>
<h1>Café shuts</h1><!-- Editors cut this --><p>The minister didn\u2019t

<em>sign</em> the treaty.<sup><a href="#1">[1]</a></sup><ul><li>Police arrested a <b>man</b>.</ul>
<pre><code>cat eats mouse</code></pre><footer>We use cookies</footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252", "utf-16"])
def test_a_page_gives_its_prose(tmp_path, encoding):
    found = read(tmp_path / "a.html", PAGE.format(encoding).encode(encoding))
    assert found == [("a.html", ["Café shuts", SIGN, ARREST])]


@pytest.mark.parametrize(
    "page",
    [
        "<div>" * 5000 + f"{SIGN}<p>{ARREST}",
        f"<title>x</title><main><p>{SIGN}<p>{ARREST}",
        f"<html><body><p>{SIGN}</p></body></html><html><title>x</title><p>{ARREST}</html>",
        f"<html><body><p>{SIGN}</p></body></html>{ARREST}",
    ],
    ids=["deep", "no body", "joined", "after the end"],
)
def test_a_page_is_read_whole(tmp_path, page):
    assert read(tmp_path / "a.html", page)[0][1] == [SIGN, ARREST]


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ('<script charset="shift_jis"></script><meta charset="utf-8">', "utf-8"),
        ('<meta charset="us-ascii">', "cp1252"),
        ('<meta charset="us-ascii">', "utf-8"),
        ("", "cp1252"),
    ],
)
def test_a_pages_encoding_is_a_browsers(tmp_path, head, encoding):
    page = f"{head}<p>Zoë didn\u2019t sign.".encode(encoding)
    assert read(tmp_path / "a.html", page)[0][1] == ["Zoë didn't sign."]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    "prose", ["If x<y then he left.", "If x<y and z>w he left.", "The <title> tag names a page."]
)
def test_prose_that_looks_like_a_tag_is_kept(tmp_path, name, prose):
    found = read(tmp_path / name, f"{ARREST}<br>{prose} {SIGN}")
    assert found[0][1] == [f"{ARREST} {prose} {SIGN}"]


def test_a_stray_bracket_in_a_page_is_text(tmp_path):
    found = read(tmp_path / "a.html", f'<p title="a<b">If x<y he left.</p><p>{SIGN}')
    assert found[0][1] == ["If x<y he left.", SIGN]


@pytest.mark.parametrize("text", ["---\n{}\n\n---\n\n{}", "    {}\n\n    {}", "\t{}\n\n\t{}"])
def test_markdowns_rules_and_indents_hide_no_prose(tmp_path, text):
    assert read(tmp_path / "a.md", text.format(SIGN, ARREST))[0][1] == [SIGN, ARREST]


def test_markdown_with_no_prose_says_why(tmp_path):
    with pytest.warns(match="has only code"):
        read(tmp_path / "a.md", "```\nx = 1\n```")


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("Police ar-\nrested two men.", "Police arrested two men."),
        ("Police ar\xad\r\nrested two men.", "Police arrested two men."),
        ("The long-\nserving mayor left.", "The long-serving mayor left."),
        ("The anti-\nEuropean mayor left.", "The anti-European mayor left."),
        ("Both pre-\nand post-war men left.", "Both pre- and post-war men left."),
    ],
)
def test_a_word_broken_over_two_lines_is_whole(broken, whole):
    assert paragraphs(repaired(broken)) == [whole]


MARKDOWN = """
Cup final
=========

The team did _not_ win the cup.[^1] ![Fans hold flags](a.png)

* Police arrested a [banker](https://example.com/x)
* [x] Judges ~~jailed~~ **freed** him

```python
cat = eats(mouse)

dog = bites(man)
```

| Crews | fought fires |
| --- | --- |

[^1]: See `notes`.
"""


@pytest.mark.parametrize("front", ["", "---\ntitle: A\n---", '+++\ntitle = "A"\n+++'])
@pytest.mark.parametrize("format", ["auto", "text"])
def test_markdown_gives_its_prose(tmp_path, front, format):
    content = "\ufeff" + (front + MARKDOWN).replace("\n", "\r\n")
    [(_, found)] = read(tmp_path / "a.md", content, format=format)
    assert found == [
        "Cup final",
        "The team did not win the cup.",
        "Police arrested a banker",
        "Judges freed him",
        "Crews",
        "fought fires",
    ]


STORY = "She _never_ opened the door--and\nhe left,\u2014fast.\n\n[Illustration: A door]\n\n"
LICENCE = "\n\nDonors support the Project Gutenberg mission.\n"


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK A ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n\nProduced by Lee\nand Kim",
            "End of Project Gutenberg's A\n\n*** END OF THIS PROJECT GUTENBERG EBOOK A ***",
        ),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*",
            "End of the Project Gutenberg Etext",
        ),
    ],
)
def test_a_gutenberg_book_is_its_story(tmp_path, start, end):
    story = ["She never opened the door -- and he left, \u2014 fast."]
    book = f"Volunteers made this book.\n\n{start}\n\n{STORY}{end}{LICENCE}"
    assert read(tmp_path / "a.txt", book)[0][1] == story
    assert read(tmp_path / "a.txt", book * 2)[0][1] == story * 2
    assert read(tmp_path / "a.txt", STORY + end + LICENCE)[0][1] == story


WORK = """<{root}><teiHeader><p>Editors made this file.</p></teiHeader><text>
<front><p>Printers sold copies.</p></front><body><div><head>One</head>
<p>The mini-
  <lb break="no"/>ster didn&rsquo;t<note>Critics doubt this.</note> <hi>sign</hi><pb/>the <choice>
  <sic>traety</sic>
  <corr>treaty</corr>
</choice>.</p><?page 2?><!-- check -->
<sp><speaker>Lee</speaker><l>Police arrested</l><l>a <del>dog</del><add>man</add>.</l></sp>
</div></body><back><p>Scholars wrote notes.</p></back></text></{root}>"""
PROLOG = '<?xml version="1.0" encoding="{}"?><!DOCTYPE TEI SYSTEM "tei.dtd">'


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
@pytest.mark.parametrize("root", ["TEI", "TEI.2"])
def test_tei_gives_the_reading_text(tmp_path, root, encoding):
    content = (PROLOG.format(encoding) + WORK.format(root=root)).encode(encoding)
    assert read(tmp_path / "a.xml", content) == [("a.xml", ["One", SIGN, ARREST])]


def test_each_work_of_a_tei_corpus_is_a_document(tmp_path):
    work = WORK.format(root="TEI")
    works = work.replace("<TEI>", '<TEI xml:id="first">') + work
    corpus = f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{works}</teiCorpus>'
    assert read(tmp_path / "a.xml", PROLOG.format("utf-8") + corpus) == [
        (name, ["One", SIGN, ARREST]) for name in ("first", "a.xml:2")
    ]


@pytest.mark.parametrize(
    "body",
    [
        "<p>A <app><rdg>storm</rdg><rdg>gale</rdg></app> came.</p>",
        "<p>A <app><rdg>gale</rdg><lem>storm</lem></app> came.</p>",
        "<p><w>A</w><w>storm</w><w>came</w><pc>.</pc></p>",
        "<p>A <choice><unclear>storm</unclear><unclear>swarm</unclear></choice> came.</p>",
        "<l>A<stage>storm</stage>came.</l>",
        "<p>A &gale; came.</p>",
        '<p xml:id="a">A <hi xml:id="a">storm</hi> came.</p>',
    ],
)
def test_tei_loses_and_joins_no_words(tmp_path, body):
    work = f'<!DOCTYPE TEI [<!ENTITY gale "storm">]><TEI><text><body>{body}</body></text></TEI>'
    assert read(tmp_path / "a.xml", work)[0][1] == ["A storm came."]


def test_entities_that_multiply_are_refused(tmp_path):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    work = f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{levels}]><TEI><text><p>&e10;</p></text></TEI>'
    with pytest.raises(UserError, match=r"a\.xml"):
        read(tmp_path / "a.xml", work)
