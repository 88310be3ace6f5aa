"""The times and speakers' labels that open the lines of transcripts, chats and logs."""

import re
from collections import Counter

from eventlm.lexicon.inflections import is_listed, lemmas

CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?"
_TIME = rf"{CLOCK}(?:[ \u202f]?[AaPp][Mm]\b|Z| (?:UTC|GMT))?"
_DAY = r"\d{1,4}[-/.](?:\d\d?|[A-Za-z]{3})[-/.]\d{2,4}"
_WHEN = rf"(?:{_DAY}(?:,? |T){_TIME}|{_TIME}(?: --> {_TIME})?|{_DAY})"
# At the start of a line, or in square brackets after a sentence. Group 1 is the word before it.
_STAMP = re.compile(
    rf"(?:\A|(\b[a-z]++|)(?<![ \t])[ \t]*+\n|(?<=[.?!] )(?=\[))[ \t]*+"
    rf"(?:[\[(]{_WHEN}[\])]:?|{_WHEN}(?::|(?= *+(?:[-\u2013|]\s|\n|\Z)|[ \t]++[A-Z\[])))"
    r"(?: *+[-\u2013|])?(?!\S)[ \t]*+"
)
_MAY_HAVE_STAMP = re.compile(r"\d[-/.:]\w+[-/.]\d|\d:\d\d")
_BEFORE_A_TIME = frozenset(
    "at about around by until and to before after from on of since approximately".split()
)
_ROLE = (
    r"(?i:(?:speaker|participant|interviewer|interviewee|respondent|moderator|agent|customer|caller"
    r"|operator|user|technician)(?:[ _](?:\d{1,3}|[a-z]\b))?)"
)
# "OKAFOR:", "Dr. Lee (voice-over):", "ANN LEE, ANCHOR:", "speaker 2:", and "Speaker 2  0:41"
_LABEL = (
    rf"(?P<stamp>\x01)?(?P<name>{_ROLE}|[A-Z][\w.'-]*+(?: [A-Z0-9][\w.'-]*+){{0,3}}+)"
    rf"(?:, [A-Z][A-Z .,'-]{{1,60}}+)?(?: [\[(](?:(?P<time>{_WHEN})|[^\])\n]{{1,40}})[\])])?"
    rf"(?::(?=\s)|(?<=\d) +{CLOCK}(?!\S))"
)
_LABELLED_LINE = re.compile(rf"^[ \t]*+{_LABEL}", re.MULTILINE)
_OPENING_LABEL = re.compile(_LABEL)
_LABEL_IN_A_LINE = re.compile(
    rf"(?<=[.?!)\]] )(?=[A-Z]{{3}}[A-Z .'-]{{0,30}}+: [A-Z]|{_ROLE}: [A-Z])"
)
_ANSWER = re.compile(r"\s*+(?i:yes|no|none|y|n|n/a|unknown)[ \t]*+(?:[.;\n]|\Z)")
# Lines of a form: several of "Label: value" together, or one that is answered yes or no.
_FIELD = r"[ \t]*+[^\W\d][\w /#'()-]{1,40}+\??:[ \t]"
_FORM = re.compile(
    rf"^(?:(?:{_FIELD}.*+(?:\n|\Z)){{2,}}|{_FIELD}(?={_ANSWER.pattern}).*+\n?)(?P<runs_on>(?=[a-z]))?",
    re.MULTILINE,
)
_NOT_SPEAKERS = frozenset(
    """note update breaking watch read more related warning caution important tip step edit source
    photo video ps exclusive live new opinion analysis report poll correction summary""".split()
)
_AFTER_STAMP = "\x01"  # stands where a time was, until the line's label has been read


def with_turns_apart(text: str) -> str:
    """A stamped entry or a form's field starts a paragraph, and a label in capitals a line."""

    def parted(stamp: re.Match[str]) -> str:
        is_wrapped = stamp[1] in _BEFORE_A_TIME and "[" not in stamp[0]  # "left at\n10:30 Monday"
        return stamp[0] if is_wrapped else f"{stamp[1] or ''}\n\n{_AFTER_STAMP}"

    def fields(form: re.Match[str]) -> str:
        return "\n" + "\n\n".join(form[0].splitlines()) + "\n" * (1 + (form["runs_on"] is None))

    if _MAY_HAVE_STAMP.search(text):
        text = _STAMP.sub(parted, text)
    return _LABEL_IN_A_LINE.sub("\n", _FORM.sub(fields, text)) if ": " in text else text


class Labels:
    """Which of the words before a colon are labels, by the evidence of the whole document."""

    def __init__(self, text: str) -> None:
        names = (label["name"] for label in _LABELLED_LINE.finditer(text))
        self._speakers = speakers = Counter(filter(_is_speaker, names))
        self._takes_turns = len(speakers) > 1 and speakers.total() > len(speakers)
        opens_with_one = len(speakers) > 1 and bool(_LABELLED_LINE.match(text.lstrip()))
        self._is_dialogue = self._takes_turns or opens_with_one

    def as_paragraphs(self, text: str) -> str:
        return _LABELLED_LINE.sub(lambda label: "\n" * self._is_label(label) + label[0], text)

    def turn(self, paragraph: str, speaker: str | None) -> tuple[str | None, str]:
        """Who speaks, given who spoke before, and the paragraph without its label."""
        if (label := _OPENING_LABEL.match(paragraph)) and self._is_label(label):
            speaker = label["name"].lower() if _is_speaker(label["name"]) else None
            paragraph = paragraph[label.end() :]
        elif not self._takes_turns:
            speaker = None
        return speaker, paragraph.replace(_AFTER_STAMP, "").strip()

    def _is_label(self, label: re.Match[str]) -> bool:
        name = label["name"]
        if re.fullmatch(_ROLE, name) or (self._takes_turns and self._speakers[name] > 1):
            return not _tells_an_event(name)
        if _tells_an_event(name) or _ANSWER.match(label.string, label.end()):  # a form's field
            return False
        is_timed = bool(label["stamp"] or label["time"])
        return name.isupper() or is_timed or (self._is_dialogue and _is_speaker(name))


def _is_speaker(name: str) -> bool:
    return _NOT_SPEAKERS.isdisjoint(name.lower().split())


def _tells_an_event(name: str) -> bool:
    """ "PATIENT TRANSFERRED:" and "THE NURSE SAID:" have a past verb, where a name has none."""
    words = name.lower().split()
    return len(words) > 1 and any(
        word in ("said", "wrote") or (word.endswith("ed") and word not in lemmas(word))
        for word in words
        if len(word) > 3 and is_listed(word)
    )
