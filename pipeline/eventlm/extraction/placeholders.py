"""What records have and prose lacks: redactions, numbered participants and a form's answers."""

import re

from eventlm.extraction.edits import Edit, in_order
from eventlm.lexicon.inflections import is_listed, lemmas
from eventlm.lexicon.nouns import animacy_of
from eventlm.lexicon.verbs import COMMANDS, SAYING

REDACTED = "redacted"  # the label of a redaction
DENIED, UNANSWERED = "no", "unknown"  # the labels of a form's answers

_HIDDEN = """redacted removed withheld deleted masked anonymi[sz]ed name person patient customer
    user employee company org organi[sz]ation location address e-?mail phone date""".split()
_MASK = "|".join(
    [
        r"\bx{3,}+\b|[\u2588\u25a0]++|(?<![\w*])\*{3,}+(?![\w*]|$| (?-i:[A-Z]))",
        r"\b(?-i:REDACTED|Redacted)\b",
        r"\(b\) ?\(\d\)",  # the clause of the US Freedom of Information Act that withholds it
        rf"[\[<{{]{{1,2}}(?:[a-z]++[ _])?(?:{'|'.join(_HIDDEN)})(?:[ _-]\w++){{0,2}}\d*+[\]>}}]++",
    ]
)
_DATE = r"\b(?=[\d/-]{0,6}x)[x\d]{1,4}[/-][x\d]{1,4}[/-][x\d]{2,4}\b|\bxx[/-][x\d]{2,4}\b"
_REDACTION = re.compile(
    rf"(?P<date>{_DATE}|(?:{_MASK}) (?:19|20)\d\d\b)|(?:{_MASK})(?:[ /-]?(?:{_MASK}))*+", re.I
)
_MAY_BE_REDACTED = re.compile(r"[\[<{*\u2588\u25a0]|xx|XX|Xx|R(?i:edacted)|\([bB]\)")
_BEFORE_A_THING = re.compile(r"\b(?:an?|the|my|our|your|his|their|its|this) $", re.I)
_BEFORE_A_SETTING = re.compile(r"\b(?:in|on|at|since|until|around|between|dated) $", re.I)
_COUNTED = re.compile(r" ?(?:%|(?:dollar|time|minute|hour|day|week|month|year)s\b)", re.I)

_NUMBER = r"(?:# ?|[Nn]o\. ?)\d{1,3}\b"
_MORE_NUMBERS = rf"(?:(?:,|,? and| &) {_NUMBER})*+"
_NUMBERED = re.compile(
    rf"[ #](?:(?:(?<=#)\d{{1,3}}\b|{_NUMBER}){_MORE_NUMBERS}|\d\d?\b(?![-.,:/]?\d|%))"
)
_LAST_WORD = re.compile(r"(?<![\w'-])[A-Za-z]+$")

_PREFIXED = re.compile(r"[RrDd](?<!\w.)e-([a-z]{3,}+)(?![\w-])")
# Entries on lines of their own, with no full stops, arrive here as one paragraph.
_NEXT_ENTRY = re.compile(r" ([A-Z][a-z]++)(?<=[a-z]{3}) (?=[a-z#\d])")

_ANSWERS = {
    **dict.fromkeys("yes y true".split(), "yes"),
    **dict.fromkeys("no n false none never".split(), DENIED),
    **dict.fromkeys(("unknown", "unk", "n/a", "pending", "not known", "not sure"), UNANSWERED),
}
_ANSWER = rf"(?:\?:?|[:=]| [-\u2013\u2014]) ?(?i:({'|'.join(_ANSWERS)}))\b"
_NEXT_LABEL = rf"[A-Z][a-z][\w '/]{{0,60}}:|[\w '/]{{1,60}}{_ANSWER}"
_FIELD_END = re.compile(rf"{_ANSWER}(?:[.;]?$|[.;](?= \D)|,?(?= (?:{_NEXT_LABEL})))")


def entry_ends(text: str) -> list[int]:
    """Where "Label: Yes" or "Checked oil Replaced belt" must be cut, as the parser would not."""
    ends = [answer.end() for answer in _FIELD_END.finditer(text) if _answers_a_label(answer)]
    for verb in _NEXT_ENTRY.finditer(text):
        if not COMMANDS.isdisjoint(lemmas(verb[1].lower())) and not verb[1].endswith(("s", "ing")):
            last = _LAST_WORD.search(text, max(verb.start() - 20, 0), verb.start())
            ends += (
                [verb.start()] if last and last[0].islower() and is_listed(last[0], "noun") else []
            )
    return sorted(ends)


def placeholder_edits(text: str) -> list[Edit]:
    return in_order(text, [*_redactions(text), *_numbered(text), *_prefixed(text), *_answer(text)])


def _redactions(text: str) -> list[Edit]:
    """Each is shown as a word of the kind that its neighbours suggest."""
    edits = []
    for mask in _REDACTION.finditer(text) if _MAY_BE_REDACTED.search(text) else ():
        before = text[max(mask.start() - 10, 0) : mask.start()]
        if before.endswith("$") or _COUNTED.match(text, mask.end()):
            shown, word, tag = "10", "some", "CD"
        elif mask["date"] or "date" in mask[0].lower() or _BEFORE_A_SETTING.search(before):
            shown, word, tag = "Monday", "sometime", "NNP"
        elif _BEFORE_A_THING.search(before):
            shown, word, tag = "car", "something", "NN"
        else:
            shown, word, tag = "Smith", "someone", "NNP"
        edits.append(Edit(*mask.span(), shown, word, tag, REDACTED))
    return edits


def _numbered(text: str) -> list[Edit]:
    """ "Employee #1" and "Driver 2" are each one noun, which the parser would take for a number."""
    edits = []
    for number in _NUMBERED.finditer(text):
        if not (noun := _LAST_WORD.search(text, max(number.start() - 20, 0), number.start())):
            continue
        word = noun[0].lower()
        is_person = (
            is_listed(word, "noun") and animacy_of(min(lemmas(word, "noun"), key=len)) == "person"
        )
        if number[0].strip().isdigit():
            is_numbered = is_person and noun[0].istitle()
        else:
            is_numbered = is_person or (is_listed(word, "noun") and word in lemmas(word))
        if is_numbered:
            is_plural = word not in lemmas(word, "noun")
            shown, tag = ("Americans", "NNS") if is_plural else ("Smith", "NN")
            label = " ".join(re.findall(r"\d+", number[0]))
            edits.append(Edit(noun.start(), number.end(), shown, word, tag, label))
    return edits


def _prefixed(text: str) -> list[Edit]:
    """The parser cuts "re-tested" in three, and is shown "tested"."""
    verbs = (
        verb for verb in _PREFIXED.finditer(text) if is_listed(verb[1]) or verb[1][-2:] == "ed"
    )
    return [Edit(*verb.span(), verb[1]) for verb in verbs]


def _answer(text: str) -> list[Edit]:
    """A closing answer is shown as its sentence's last mark."""
    answer = _FIELD_END.search(text, max(len(text) - 20, 0))
    if not answer or answer.end() < len(text) or not _answers_a_label(answer):
        return []
    mark = "?" if answer[0][0] == "?" else "."
    return [Edit(*answer.span(), mark, ".", ".", _ANSWERS[answer[1].lower()])]


def _answers_a_label(answer: re.Match[str]) -> bool:
    """As opposed to "She replied: no"."""
    before = answer.string[max(answer.start() - 20, 0) : answer.start()].split()
    return bool(before) and SAYING.isdisjoint(lemmas(before[-1].lower()))
