"""A typed event as the slots that it fills. A short one needs only the store's lemmas."""

from collections.abc import Callable
from typing import NamedTuple

from eventlm.corpus.normalise import clean
from eventlm.errors import UserError
from eventlm.events import NULL, UNKNOWN
from eventlm.scripts.store import Store
from eventlm.typed.short_forms import short_form, unreadable

MAX_CHARACTERS = 1000
_BE = frozenset("was were is are been got".split())
_ANYONE = frozenset("x someone somebody something he she it they him her them".split())


class Seed(NamedTuple):
    predicate: str
    words: dict[str, str | None]  # by role; None where any participant will do

    def slot(self, role: str) -> str:
        return f"{self.predicate}/{role}"


def read_seed(store: Store, text: str, parser: Callable[[], str]) -> Seed:
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"A seed is one event, of {MAX_CHARACTERS:,} characters at most.")
    words = clean(text).lower().rstrip(".!").split()
    known = {(r["kind"], r["word"]): r for r in store.lookup("lemmas", "word", words)}

    def uses(kind: str, word: str) -> int:
        return known.get((kind, word), {"uses": 0})["uses"]

    def seed(verb: str, subject: str, obj: str, preposition: str | None, passive: bool) -> Seed:
        lemma = known["verb", verb]["lemma"] if ("verb", verb) in known else verb
        subject, obj = (
            known["noun", w]["lemma"] if ("noun", w) in known else w for w in (subject, obj)
        )
        return _seed(lemma, subject, obj, preposition, passive)

    if len(words) == 1:
        return seed(words[0], "x", "x", None, False)
    plain = [word for word in words if word not in _BE]
    if (event := short_form(" ".join(plain))) and uses("verb", event.verb):
        verb, _, obj, _ = event
        is_misplaced = uses("noun", verb) > uses("verb", verb) and uses("verb", obj) > uses(
            "noun", obj
        )
        if not is_misplaced:
            is_passive = plain != words and not verb.endswith("ing")
            phrasal = f"{known['verb', verb]['lemma']} {event.preposition or obj}"
            if store.lookup("slots", "slot", [f"{phrasal}/subject", f"{phrasal}/object"]):
                rest = obj if event.preposition else NULL
                return seed(phrasal, event.subject, rest, None, is_passive)
            return seed(*event, is_passive or event.preposition == "by")
    if parsed := _parsed(text, parser()):
        return parsed
    if event:
        return seed(*event, False)
    raise unreadable(text)


def _parsed(text: str, parser: str) -> Seed | None:
    from eventlm.prepare.form import EventForm
    from eventlm.typed.reader import named_parser
    from eventlm.typed.readings import read_text

    readings = read_text(
        named_parser(parser), text, EventForm(keep_objectless=True, lemmas=True, referents=False)
    )
    for _, mention, event, reason in sorted(readings, key=lambda each: bool(each.reason)):
        if mention.negated:
            raise UserError(f'"{text}" is negated. Scripts hold only events that happened.')
        if reason not in ("auxiliary", "date", "amount"):
            predicate = " ".join(filter(None, (event.verb, mention.particle)))
            return _seed(predicate, *event[1:], bool(mention.passive))
    return None


def _seed(predicate: str, subject: str, obj: str, preposition: str | None, passive: bool) -> Seed:
    roles = {"object" if passive else "subject": subject}
    if obj not in (NULL, UNKNOWN):
        roles.setdefault(
            "subject" if passive and preposition == "by" else preposition or "object", obj
        )
    return Seed(predicate, {role: None if w in _ANYONE else w for role, w in roles.items()})
