"""Reading what users type: English, a short form such as "storm hit coast", or the token form."""

from collections.abc import Sequence
from functools import cache

from eventlm.corpus.normalise import clean
from eventlm.errors import UserError, warn
from eventlm.events import NULL, PREPOSITIONS, Event, format_sequence
from eventlm.extraction.parsing import Parser, load_parser
from eventlm.fetch.pipelines import find_pipeline
from eventlm.lexicon.inflections import is_listed
from eventlm.prepare.conventions import Conventions
from eventlm.typed.readings import Reading, read_text
from eventlm.typed.short_forms import (
    as_typed,
    is_token_form,
    is_unambiguous,
    parts_of,
    short_form,
    unreadable,
)
from eventlm.vocabulary import Vocabulary

MAX_CHARACTERS = 20_000
CONTEXT_PARTS = 5  # earlier events in which a pronoun may find its referent
_CONNECTIVES = frozenset(["who", "which", "that", "and", "but", "then", *PREPOSITIONS])
_PRONOUNS = frozenset("he she it they him her them".split())
# Filters that drop an event from training data, but not one that a user typed on purpose.
_TOLERATED = frozenset(
    """pronoun other_preposition common_verb said subject_is_object apostrophe negated
    unrealised""".split()
)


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

    def __init__(
        self, conventions: Conventions, vocabulary: Vocabulary, parser: str, particles: bool = False
    ) -> None:
        self.conventions, self.vocabulary, self.parser = conventions, vocabulary, parser
        self.particles = particles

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
        if len(parts) == 1 or any(map(is_token_form, parts)):
            return parts
        is_sentence = text[:1].isupper() and text.rstrip().endswith((".", "!", "?"))
        has_aside = is_sentence and any(p.startswith(("a ", "an ", "the ")) for p in parts[1:-1])
        is_list = all(map(short_form, parts)) and not is_sentence
        return (
            parts
            if is_list or (not has_aside and all(map(self._is_clause, parts)))
            else [clean(text)]
        )

    def _is_clause(self, part: str) -> bool:
        """Whether it has a subject and a verb of its own."""
        if part.partition(" ")[0].lower() in _CONNECTIVES:
            return False
        return self._is_plain(part) or any(r.mention.subject.word for r in self._readings(part))

    def _is_plain(self, part: str) -> bool:
        """Whether it is taken word for word. All else goes to the extractor first."""
        needs_context = self.conventions.form.referents and not is_token_form(part)
        has_pronoun = not _PRONOUNS.isdisjoint(part.lower().strip(".!").split())
        return is_unambiguous(part) and not (needs_context and has_pronoun)

    def _of_part(self, part: str, before: list[str]) -> list[Event]:
        short = short_form(part)
        try:
            readings = [] if self._is_plain(part) else self._readings(part, before)
        except NoParser as error:  # a machine with only the PyTorch stack still reads short forms
            if not short:
                raise
            message = (
                f'"{part}" is taken to have the verb "{short.verb}", with no parser to check it'
            )
            warn(f"{message} ({error}).")
            readings = []
        if short and not any(is_listed(each.mention.verb) for each in readings):
            return [self.conventions.of_written(short)]
        if not readings:
            raise unreadable(part)
        verb = readings[0].mention.verb
        is_plural = short and short.verb.endswith("s")  # "oil prices fell" misleads no one
        if (
            short
            and verb == short.object
            and is_listed(short.verb)
            and is_listed(verb, "noun")
            and not is_plural
        ):
            warn(
                f'"{part}" has two readings. It is read with the verb "{verb}". For the verb '
                f'"{short.verb}", type "{format_sequence([short])}".'
            )
        return self._that_happened(part, readings)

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
                warn(f"{opening} This model reads it as if it had happened, as it did in training.")
            if self.particles and mention.particle and not event.preposition:
                event = event._replace(preposition=mention.particle)
            events.append(self.conventions.with_object(event))
        if not events:
            raise UserError(f"{left_out[0]} Type an event that happened.")
        for message in left_out:
            warn(message)
        return events


def _as_sentence(part: str) -> str:
    return part if part.endswith((".", "!", "?")) else f"{part}."
