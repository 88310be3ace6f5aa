"""Removing non-sentence text: citations, URLs, hashtags, emoji, speaker labels and "[laughter]"."""

import re
from collections import Counter
from typing import NamedTuple

from eventlm.corpus.normalise import paragraphs

_NAME = r"[A-Z][\w.'-]*+(?: [A-Z0-9][\w.'-]*+){0,3}+"
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:\.\d+)?"
# "OKAFOR:", "Dr. Lee (voice-over):", "[00:12] ANN LEE, ANCHOR:"
_LABEL = (
    rf"(?:[\[(]?{_CLOCK}[\])]? )?({_NAME})(?:, [A-Z][A-Z .,'-]{{1,60}}+)?"
    r"(?: [\[(][^\])\n]{1,40}[\])])?:(?=\s)"
)
_LABELLED_LINE = re.compile(rf"^[ \t]*+{_LABEL}", re.MULTILINE)
_OPENING_LABEL = re.compile(_LABEL)
_LABEL_IN_A_LINE = re.compile(r"(?<=[.?!)\]] )(?=[A-Z]{3}[A-Z .'-]{0,30}+: [A-Z])")
_NOT_SPEAKERS = frozenset(
    """note update breaking watch read more related warning caution important tip step edit source
    photo video ps exclusive live new opinion analysis report poll correction summary""".split()
)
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
            rf"[(\[](?:(?i:(?:\w+ )?(?:{_CUES})[\w :.]{{0,20}})|{_CLOCK})[)\]]",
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
_SIGIL = re.compile(r"(?<![\w&])[#@](?=[A-Za-z])")
_LOOSE_PUNCTUATION = re.compile(r" *\0[\0 ]*(?=[.,;:!?])")


class Paragraph(NamedTuple):
    text: str
    speaker: str | None = None  # by a transcript's label


def spoken_paragraphs(text: str) -> list[Paragraph]:
    """Paragraphs without their marks. In a transcript each turn starts one, and has its speaker."""
    if not text.isascii():
        text = _SUPERSCRIPT.sub("", text)
    if ": " in text:
        text = _LABEL_IN_A_LINE.sub("\n", text)
    labels = Counter(filter(_is_speaker, _LABELLED_LINE.findall(text)))
    takes_turns = len(labels) > 1 and labels.total() > len(labels)
    opens_with_one = len(labels) > 1 and bool(_LABELLED_LINE.match(text.lstrip()))

    def is_label(name: str) -> bool:
        return name.isupper() or ((takes_turns or opens_with_one) and name in labels)

    text = _LABELLED_LINE.sub(lambda line: "\n" * is_label(line[1]) + line[0], text)
    found, speaker = [], None
    for paragraph in paragraphs(text):
        if (label := _OPENING_LABEL.match(paragraph)) and is_label(label[1]):
            speaker = label[1].lower() if _is_speaker(label[1]) else None
            paragraph = paragraph[label.end() :].lstrip()
        elif not takes_turns:
            speaker = None
        if plain := without_marks(paragraph):
            found.append(Paragraph(plain, speaker))
    return found


def without_marks(text: str) -> str:
    if "#" not in text and not _MAY_HAVE_MARK.search(text):
        return text
    words = _MARK.sub("\0", text).split(" ")
    # Trailing hashtags are dropped, unless the sentence needs the first: "arrested #protesters".
    end = len(words)
    while end and words[end - 1].strip("\0")[:1] in ("#", ""):
        end -= 1
    if 0 < end < len(words) and words[end][0] == "#" and _wants_more(words[end - 1]):
        end += 1
    text = _LOOSE_PUNCTUATION.sub("", " ".join(words[:end]))
    return " ".join(_SIGIL.sub("", text).replace("\0", " ").split())


def _wants_more(word: str) -> bool:
    """Whether a noun is likely to follow: after a determiner, a preposition or a past verb."""
    needs_a_noun = "the a an in at on of to for from with by about against my our and".split()
    return word.lower() in needs_a_noun or word.endswith("ed")


def _is_speaker(label: str) -> bool:
    return _NOT_SPEAKERS.isdisjoint(label.lower().split())
