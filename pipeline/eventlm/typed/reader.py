"""Reading what users type: English, a short form such as "storm hit coast", or the token form."""

import warnings
from collections.abc import Sequence
from functools import cache

from eventlm.corpus.normalise import clean
from eventlm.errors import UserError
from eventlm.events import NULL, PREPOSITIONS, Event, format_sequence
from eventlm.extraction.parsing import Parser, load_parser
from eventlm.fetch.pipelines import find_pipeline
from eventlm.lexicon.verbs import AUXILIARIES
from eventlm.prepare.conventions import Conventions
from eventlm.typed.readings import Reading, read_text
from eventlm.typed.short_forms import as_typed, is_token_form, parts_of, short_form, unreadable
from eventlm.vocabulary import Vocabulary

MAX_CHARACTERS = 20_000
CONTEXT_PARTS = 5  # earlier events in which a pronoun may find its referent
_DENIALS = frozenset("no not never nobody none nothing neither cannot".split())
_PRONOUNS = frozenset("he she it they him her them".split())
# Filters that drop an event from training data, but not one that a user typed on purpose.
_TOLERATED = {
    "pronoun",
    "other_preposition",
    "common_verb",
    "said",
    "subject_is_object",
    "apostrophe",
    "negated",
    "unrealised",
}


class NoParser(UserError):
    """The parser cannot be loaded, as opposed to a text that cannot be read."""


@cache
def named_parser(name: str) -> Parser:
    try:
        parser = load_parser(find_pipeline(name))
        assert parser.pipeline.nlp  # loaded now, so that a fault in it shows here
        return parser
    except ImportError as error:
        raise NoParser(f"Reading English needs spaCy ({error}). Install it.") from error
    except UserError as error:
        raise NoParser(str(error)) from error


class TypedReader:
    """Gives events in the form that one model was trained on."""

    def __init__(self, conventions: Conventions, vocabulary: Vocabulary, parser: str) -> None:
        self.conventions, self.vocabulary, self.parser = conventions, vocabulary, parser

    def read(self, given: Sequence[str | Event], after: Sequence[str] = ()) -> list[Event]:
        """Pronouns may refer to the texts in `after`."""
        events: list[Event] = []
        before = [text for text in map(as_typed, after) if not is_token_form(parts_of(text)[0])]
        for each in given:
            if isinstance(each, Event):
                events.append(self._of_event(Event.from_tokens(each.tokens())))
                continue
            if len(each) > MAX_CHARACTERS:
                raise UserError(f"Typed events may have {MAX_CHARACTERS:,} characters at most.")
            for part in self._parts(as_typed(each)):
                events += self._of_part(part, before[-CONTEXT_PARTS:])
                before += [] if is_token_form(part) else [part]
        return events

    def _of_event(self, event: Event) -> Event:
        """It may be a model's own output, whose lemma "found" must not become "find"."""
        lemmas = self.conventions.of_written(event)
        kept = (
            w if w in self.vocabulary.ids else lemma for w, lemma in zip(event, lemmas, strict=True)
        )
        return self.conventions.with_object(Event(*kept))  # type: ignore[arg-type]

    def _parts(self, text: str) -> list[str]:
        """Split at commas, unless a piece would not be an event: "Lee, a pilot, flew home"."""
        parts = parts_of(text)
        is_sentence = text[:1].isupper() and text.rstrip().endswith((".", "!", "?"))
        is_list = any(map(is_token_form, parts)) or (
            all(map(short_form, parts)) and not is_sentence
        )
        if len(parts) == 1 or is_list:
            return parts
        has_aside = is_sentence and any(p.startswith(("a ", "an ", "the ")) for p in parts[1:-1])
        if not has_aside and all(self._is_plain(p) or self._is_clause(p) for p in parts):
            return parts
        # With an aside, the pieces are no events even where the parser finds none in the whole.
        return [clean(text)] if has_aside or self._readings(clean(text)) else parts

    def _is_clause(self, part: str) -> bool:
        short, opening = short_form(part), part.split()[0].lower()
        if opening in ("who", "which", "that", "and", "but", "then", *PREPOSITIONS):
            return False
        return bool(self._readings(part)) or bool(
            short and self._knows(short.verb, "verb") and opening not in ("a", "an")
        )

    def _of_part(self, part: str, before: list[str]) -> list[Event]:
        short = short_form(part)
        if short and (self._is_plain(part) or not self._has_parser(part, short)):
            return [self.conventions.of_written(short)]
        readings = self._readings(part, before)
        if short and not (readings and self._is_english(part, short, readings)):
            return [self.conventions.of_written(short)]
        if not readings:
            raise unreadable(part)
        return self._that_happened(part, readings)

    def _is_plain(self, part: str) -> bool:
        """Whether the vocabulary's slot counts confirm a short form, so no parser is needed."""
        if not (short := short_form(part)):
            return False
        if is_token_form(part) and short.preposition is None:
            return True
        words = set(part.lower().strip(".!?\"'").split())
        if (
            words & _DENIALS
            or "?" in part
            or (self.conventions.form.referents and words & _PRONOUNS)
        ):
            return False
        verb, _, obj, _ = self.conventions.lemmas.of_event(short)
        return self._verb_share(verb) > 0.9 and (obj == NULL or self._verb_share(obj, 1) < 0.1)

    def _verb_share(self, word: str, if_unknown: float = 0) -> float:
        if word not in self.vocabulary.ids:
            return if_unknown
        counts = self.vocabulary.counts[self.vocabulary.ids[word]]
        return counts[0] / max(counts.sum(), 1)

    def _readings(self, part: str, before: Sequence[str] = ()) -> list[Reading]:
        """The events that the extractor finds: for each predicate, what training would keep."""
        form = self.conventions.form.model_copy(update={"keep_objectless": True})
        found = read_text(named_parser(self.parser), part, form)
        if found and before and form.referents:
            in_context = read_text(
                named_parser(self.parser), "\n\n".join(map(_as_sentence, [*before, part])), form
            )
            last = in_context[-len(found) :]
            found = (
                last if [r.mention.verb for r in last] == [r.mention.verb for r in found] else found
            )
        by_predicate: dict[object, list[Reading]] = {}
        for each in found:
            # "Made a landing" is already one event, and the model has never met "pilot landed".
            if each.event.object == NULL and each.mention.source == "noun" and found[1:]:
                continue
            by_predicate.setdefault((each.sentence, each.mention.verb_start), []).append(each)
        return [
            reading
            for own in by_predicate.values()
            for reading in [r for r in own if not r.reason]
            or [r for r in own if r.reason in _TOLERATED][:1]
        ]

    def _is_english(self, part: str, short: Event, readings: list[Reading]) -> bool:
        """Whether to take the parser's reading of a text that is also a short form."""
        parsed = readings[0].mention
        if parsed.subject.word is None:  # "Chop the onions", but not "storm hit"
            return len(part.split()) > len(str(short).split()) and parsed.verb == short.subject
        could_be_object = short.object == NULL or self._knows(short.object, "noun")
        if is_token_form(part):
            return (
                parsed.verb == short.object
                and not could_be_object
                and self._knows(parsed.verb, "verb")
            )
        if parsed.verb == short.verb:
            is_adverb = (
                parsed.object.word is None and not could_be_object and short.object.endswith("ly")
            )
            has_referent = parsed.subject.referent or parsed.object.referent
            return bool(
                is_adverb
                or parsed.particle == short.object
                or has_referent
                or parsed.status != "asserted"
            )
        if not self._knows(parsed.verb, "verb"):
            return False
        if short.verb in AUXILIARIES | _DENIALS or not (
            could_be_object and self._knows(short.verb, "verb")
        ):
            return True
        lemma = named_parser(self.parser).lexicon.lemma
        if parsed.tense == "past" and short.verb.endswith("s") and parsed.verb == short.object:
            return True  # "oil prices fell": a plural and a past are likelier than "prices a fell"
        is_english = (
            parsed.verb.endswith("ed")
            or part.startswith(("The ", "A ", "An "))
            or (parsed.tense == "past" and lemma(short.verb, "VBD") == short.verb)
        )
        taken, other = (parsed.event, short) if is_english else (short, parsed.event)
        warnings.warn(
            f'"{part}" has two readings. It is read with the verb "{taken.verb}". For the verb '
            f'"{other.verb}", type "{format_sequence([other])}".',
            stacklevel=1,
        )
        return is_english

    def _that_happened(self, part: str, readings: list[Reading]) -> list[Event]:
        form, events, left_out = self.conventions.form, [], []
        for _, mention, event, _ in readings:
            status, opening = mention.status, f'In "{part}", "{event}" is {mention.status}.'
            is_kept = {"negated": form.keep_negated, "unrealised": form.keep_unrealised}.get(status)
            if is_kept is False:
                left_out.append(
                    f"{opening} This model was trained without such events "
                    f"(segment.keep_{status}), "
                    "and would take it for one that happened, so it is left out."
                )
                continue
            if is_kept:
                warnings.warn(
                    f"{opening} This model reads it as if it had happened, as it did in training.",
                    stacklevel=1,
                )
            events.append(self.conventions.with_object(event))
        if not events:
            raise UserError(f"{left_out[0]} Type an event that happened.")
        for message in left_out:
            warnings.warn(message, stacklevel=1)
        return events

    def _has_parser(self, part: str, short: Event) -> bool:
        """A machine with only the PyTorch stack can still read short forms."""
        try:
            named_parser(self.parser)
        except NoParser as error:
            warnings.warn(
                f'"{part}" is taken to have the verb "{short.verb}", with no parser to check it '
                f"({error}).",
                stacklevel=1,
            )
            return False
        return True

    def _knows(self, word: str, kind: str) -> bool:
        return named_parser(self.parser).lexicon.knows(word, kind)


def _as_sentence(part: str) -> str:
    return part if part.endswith((".", "!", "?")) else f"{part}."
