"""Seeds that are typical of a corpus, and unlike each other."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from eventlm.events import NULL, Event
from eventlm.lexicon.inflections import can_head_a_clause, is_listed, lemmas
from eventlm.tables import SEQUENCES, SLOTS, open_table

SEEDS = 12
SAMPLED_SEQUENCES, SAMPLED_ROW_GROUPS = 20_000, 8


def typical_seeds(sequences: Path, most: int = SEEDS) -> list[Event]:
    """Events that many documents hold. No two share a verb, a subject or an object."""
    documents: dict[Event, set[int]] = defaultdict(set)
    subjects: dict[tuple[str, str], set[str]] = defaultdict(set)
    for document, events in _sample(sequences):
        for event in events:
            documents[event].add(document)
            subjects[event.verb, event.object].add(event.subject)

    def rank(event: Event) -> tuple[bool, int]:
        # Boilerplate is in many documents, but always with the same subject, so cap by subjects.
        variants = len(subjects[event.verb, event.object])
        return _is_self_explanatory(event), min(len(documents[event]), variants)

    seeds: list[Event] = []
    taken: set[str] = set()
    for event in sorted(documents, key=rank, reverse=True):
        words = lemmas(event.verb) | lemmas(event.subject, "noun") | lemmas(event.object, "noun")
        if taken.isdisjoint(words):
            seeds.append(event)
            taken |= words - {NULL}
        if len(seeds) == most:
            break
    return seeds


def _is_self_explanatory(event: Event) -> bool:
    """A verb between two common nouns, where "he made it" would say nothing."""
    nouns = event.subject, event.object
    return can_head_a_clause(event.verb) and all(is_listed(noun, "noun") for noun in nouns)


def _sample(sequences: Path) -> Iterator[tuple[int, list[Event]]]:
    """The first rows of evenly spaced row groups, so that the cost is bounded."""
    table = open_table(sequences, SEQUENCES)
    total = table.num_row_groups
    groups = sorted({n * total // SAMPLED_ROW_GROUPS for n in range(SAMPLED_ROW_GROUPS) if total})
    for group in groups:
        batches = table.iter_batches(SAMPLED_SEQUENCES // len(groups), row_groups=[group])
        for row in next((batch.to_pylist() for batch in batches), []):
            events = [Event(*(event[slot] for slot in SLOTS)) for event in row["events"]]
            yield row["document_number"], events
