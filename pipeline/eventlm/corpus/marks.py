"""Removing what is no part of a sentence: citations, URLs, hashtags, emoji and "[laughter]"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eventlm.corpus.labels import CLOCK, Labels, with_turns_apart
from eventlm.corpus.normalise import paragraphs
from eventlm.corpus.records import Sentence
from eventlm.corpus.replies import quoted_blocks
from eventlm.lexicon.inflections import is_word

_CUES = (
    "laugh|applau|cheer|crosstalk|cross-talk|inaudible|unintelligible|indistinct|pause|sigh|cough"
    "|music|silence|overlap|chuckl|crying|phonetic"
)
_MARK = re.compile(
    "|".join(
        [
            r"\[(?:\d{1,4}(?:\s?[,;\u2013-]\s?\d{1,4})*+|(?:note|nb) \d+|[a-z]++ needed|edit|sic"
            r"|[a-z]++\?)\](?::\s?\d+(?:[\u2013-]\d+)?\b)?",
            r"(?<=[\w.,;\]])\[[a-z]\](?!\w)",
            r"\((?:see |e\.g\.,? )?[A-Z][\w-]++(?: et al\.,?| (?:and|&) [A-Z][\w-]++,?|,) "
            r"(?:19|20)\d\d[^()]{0,200}\)",
            rf"[(\[](?:(?i:(?:\w+ )?(?:{_CUES})[\w :.]{{0,20}})|{CLOCK})[)\]]",
            r"\((?:BEGIN|END|COMMERCIAL)[A-Z ]{0,30}\)",
            r"\b(?:https?://|www\.|pic\.twitter\.com/)\S*[^\s.,;:!?)\"']",
            r"\b[RM]T @\w+:?|\b(?:via|cc|h/t) @\w+",
            r"^@\w++(?: @\w++)*+(?::|(?= (?:[A-Z]|i\b)))",
            r"[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]",
        ]
    )
)
_MAY_HAVE_MARK = re.compile(r"[\[(@\u2600-\U0001faff]|://|www\.|\.com/")
_SUPERSCRIPT = re.compile(r"(?:(?<=[a-z]{3})|(?<=[.,;]))[\u00b9\u00b2\u00b3\u2070\u2074-\u2079]+")
_HASHTAG = re.compile(r"#[^\W\d]|$")  # "Employee #1" has none
_SIGIL = re.compile(r"(?<![\w&])[#@](?=[A-Za-z])")
_LOOSE_PUNCTUATION = re.compile(r" *\0[\0 ]*(?=[.,;:!?])")
_FILLER = re.compile(
    r"(?:, )?(?<![\w-])(?:(?:u+[hm]+|erm)(?:,|\.\.\.|(?= ))|(?:U[hmHM]+|Erm),)(?![\w-])"
)
_MAY_HAVE_FILLER = re.compile(r"[uU][hmHM]+[,. ]|[eE]rm[,. ]")
# "in 2019.They", but not "ann.Lee@example.com", "java.lang.Error" or "Ph.D".
_RUN_ON = re.compile(
    r"(?<![^\s(\"])(?:[$\xa3\u20ac]?[\d,]++(?:\.\d++)*+%?|[^\s.?!;@/]{2,}+)[.?!;]++(?<!\.\.)"
    r"(?=([A-Za-z]++)(?![.@/(_]?\w|-[\w.-]{1,60}+@))"
)
_MAY_RUN_ON = re.compile(r"[.?!;][A-Za-z](?<!\b[A-Za-z]\..)")
_OPENERS = frozenset("a an the he she we i they this that these his her our my but and".split())


class Paragraph(NamedTuple):
    text: str
    speaker: str | None = None  # by a transcript's label


def spoken_paragraphs(text: str) -> list[Paragraph]:
    """Paragraphs without their marks. In a transcript each turn starts one, and has its speaker."""
    return next(_spoken([text]))


def spoken_sentences(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, str | None]]:
    """The same for a document that came in sentences, each with its speaker."""
    for sentence, own in zip(sentences, _spoken([each.text for each in sentences]), strict=True):
        if own or sentence.triples is not None:
            text = " ".join(paragraph.text for paragraph in own)
            yield sentence._replace(text=text), own[0].speaker if own else None


def _spoken(texts: list[str]) -> Iterator[list[Paragraph]]:
    """The paragraphs of each of one document's texts."""
    blocks = [
        [(with_turns_apart(block), is_quoted) for block, is_quoted in quoted_blocks(text)]
        for text in (each if each.isascii() else _SUPERSCRIPT.sub("", each) for each in texts)
    ]
    labels = Labels("\n".join(block for own in blocks for block, _ in own))
    speaker, seen = None, set[str]()
    for own in blocks:
        found = []
        for block, is_quoted in own:
            for paragraph in paragraphs(labels.as_paragraphs(block)):
                speaker, paragraph = labels.turn(paragraph, speaker)
                # A reply that quotes an earlier message of its document tells nothing new.
                if (plain := without_marks(paragraph)) and not (is_quoted and plain in seen):
                    found.append(Paragraph(plain, speaker))
                    seen.add(plain)
        yield found


def without_marks(text: str) -> str:
    """Also restores the space that is missing between two sentences."""
    text = _without_written_marks(text)
    if _MAY_HAVE_FILLER.search(text):
        text = " ".join(_FILLER.sub("", text).split())
    return _RUN_ON.sub(_spaced, text) if _MAY_RUN_ON.search(text) else text


def _spaced(stop: re.Match[str]) -> str:
    """In one case throughout, a word must follow: "pump.replaced" but not "example.com"."""
    after = stop[1].lower()
    is_word_after = after in _OPENERS or (len(after) > 3 and is_word(after))
    is_capital = stop[1].istitle() and len(after) > 1 and after not in ("com", "org", "net")
    return stop[0] + " " * (is_capital or is_word_after or stop[0][-1] == ";")


def _without_written_marks(text: str) -> str:
    if "#" not in text and not _MAY_HAVE_MARK.search(text):
        return text
    words = _MARK.sub("\0", text).split(" ")
    # Trailing hashtags are dropped, unless the sentence needs the first: "arrested #protesters".
    end = len(words)
    while end and _HASHTAG.match(words[end - 1].strip("\0")):
        end -= 1
    if 0 < end < len(words) and words[end][0] == "#" and _wants_more(words[end - 1]):
        end += 1
    text = _LOOSE_PUNCTUATION.sub("", " ".join(words[:end]))
    return " ".join(_SIGIL.sub("", text).replace("\0", " ").split())


def _wants_more(word: str) -> bool:
    """Whether a noun is likely to follow: after a determiner, a preposition or a past verb."""
    needs_a_noun = "the a an in at on of to for from with by about against my our and".split()
    return word.lower() in needs_a_noun or word.endswith("ed")
