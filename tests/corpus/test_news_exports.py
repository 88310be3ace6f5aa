"""Exports of LexisNexis and Nexis Uni, and files that only look like them."""

import pytest
from corpus import saving
from corpus.reading import documents

from eventlm.corpus.normalise import paragraphs

HEADLINE = "Exclusive: flood shuts school"
BODY = "A storm hit the coast on day {n}, and the flood changed the whole\ncity: streets shut."
NUMBERED = """
                     {n} of 3 DOCUMENTS

                       The Town Herald

                   March {n}, 2016 Thursday
                         Edition 1;
                          Scotland

{headline}

BYLINE: Staff
SECTION: LOCAL; Pg. 3

LENGTH: 20 words

{body}

LOAD-DATE: March 9, 2016

LANGUAGE: ENGLISH

              Copyright 2016 The Herald sells the rights
                     All Rights Reserved
"""
ENDED = """{headline}

The Town Herald

{n} March 2016

Edition 1; Scotland

Copyright 2016 The Herald All Rights Reserved

Section:\xa0LOCAL; Pg. 3

Length:\xa020 words

Byline:\xa0Staff

Body

{body}

Classification

Language:\xa0ENGLISH

Load-Date:\xa0March 9, 2016

End of Document
"""
LABELLED = NUMBERED.replace("{headline}", "HEADLINE: {headline}").replace("{body}", "BODY:\n{body}")
REQUEST = "Download Request: Selected Items: 1-3\n\nTerms: (flood)\n"
RESULT = """{n}. {headline}
Client/Matter: -None-
Search Terms: flood
Narrowed by:
Content Type Narrowed by
News -None-
"""
RESULTS = "Date and Time: Friday, May 3, 2019\nJob Number: 1\nDocuments (3)\n" + "".join(
    RESULT.format(n=n, headline=HEADLINE) for n in (1, 2, 3)
)
SAVERS = {
    "txt": "".join,
    "docx": lambda pages: saving.word_file("".join(pages).split("\n\n")),
    "pdf": lambda pages: saving.pdf_of_pages([page.splitlines() for page in pages]),
}


@pytest.mark.parametrize("suffix", SAVERS)
@pytest.mark.parametrize(
    ("cover", "layout"),
    [("", NUMBERED), (REQUEST, LABELLED), ("", ENDED), (RESULTS, ENDED)],
    ids=["numbered", "labelled", "ended", "with results"],
)
def test_an_export_is_its_articles(tmp_path, cover, layout, suffix):
    pages = [layout.format(n=n, headline=HEADLINE, body=BODY.format(n=n)) for n in (1, 2, 3)]
    found = documents(tmp_path / f"a.{suffix}", SAVERS[suffix]([cover] * bool(cover) + pages))
    assert [each.drop_reason for each in found] == ["export_cover"] * bool(cover) + [None] * 3
    for n, article in enumerate(found[-3:], 1):
        assert paragraphs(article.text) == [HEADLINE, *paragraphs(BODY.format(n=n))]
        assert {
            "byline": "Staff",
            "date": f"2016-03-0{n}",
            "edition": "Edition 1; Scotland",
            "headline": HEADLINE,
            "language": "ENGLISH",
            "publication": "The Town Herald",
        }.items() <= article.metadata.items()


@pytest.mark.parametrize(
    "memo",
    [
        "The pump failed.\n\nDocument 2 of 2\n\nSubject: repairs\n\nWe replaced it.",
        "Length: 2 m\n\nBody\n\nThe diver found it.\n\nEnd of Document",
    ],
)
def test_a_memo_is_not_an_export(tmp_path, memo):
    assert [each.text for each in documents(tmp_path / "a.txt", memo)] == [memo]


def test_text_outside_an_exports_articles_is_kept(tmp_path):
    export = NUMBERED.format(n=1, headline=HEADLINE, body="It rained.")
    first, article = documents(tmp_path / "a.txt", f"I found this.\n{export}\nThen I left.")
    assert (first.text.strip(), first.drop_reason) == ("I found this.", None)
    assert article.text.endswith("It rained.\n\nThen I left.")
