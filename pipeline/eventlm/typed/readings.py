"""A short text read as a corpus would be, with the reason for each event that would be left out."""

from collections.abc import Iterable
from typing import NamedTuple

from eventlm.corpus.records import Document
from eventlm.events import Event
from eventlm.extraction.documents import Tally, passages_of, read_documents
from eventlm.extraction.mentions import MENTIONS, Mention, Origin, mention_rows, table_of
from eventlm.extraction.parsing import Parser
from eventlm.prepare.filters import judge
from eventlm.prepare.form import EventForm
from eventlm.tables import SLOTS


class Reading(NamedTuple):
    sentence: int
    mention: Mention
    event: Event  # in the form that was asked for
    reason: str | None  # why it would not be trained on: a filter, "negated" or "unrealised"


def read_text(parser: Parser, text: str, form: EventForm) -> list[Reading]:
    """Every mention in the text, in order. Pronouns are resolved within the text."""
    [sentences] = read_documents(parser, [passages_of(Document("text", text))], {}, Tally())
    return readings([(each.number, each.mentions) for each in sentences], form)


def readings(sentences: Iterable[tuple[int, list[Mention]]], form: EventForm) -> list[Reading]:
    """The mentions of numbered sentences, through the filters."""
    numbered = [(number, mention) for number, mentions in sentences for mention in mentions]
    rows = [row for number, each in numbered for row in mention_rows(Origin(), number, [each])]
    judged = judge(table_of(rows, MENTIONS), form).select([*SLOTS, "reason"]).to_pylist()
    unwanted = {"negated": not form.keep_negated, "unrealised": not form.keep_unrealised}
    return [
        Reading(
            number,
            mention,
            Event(*(row[slot] for slot in SLOTS)),
            row["reason"] or (mention.status if unwanted.get(mention.status) else None),
        )
        for (number, mention), row in zip(numbered, judged, strict=True)
    ]
