"""Mentions as events: one row for each predicate, with its passive undone."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from eventlm.extraction.mentions import ADDRESSEE, MENTIONS
from eventlm.lexicon.nouns import animacy_of
from eventlm.lexicon.stative import LIGHT, REPORTING, STATIVE, STATIVE_PASSIVE
from eventlm.lexicon.verbs import AUXILIARIES
from eventlm.prepare.chunks import whole_documents

CHUNK_ROWS = 50_000
AGENT, PATIENT, COMPLEMENT = "agent", "patient", "complement"  # any other slot is a preposition
PERSONAL_PRONOUNS = frozenset("i we you he she they".split())
VAGUE = frozenset(
    """it this that these those one some more all any both each thing lot bit something everything
    anything someone somebody everyone who which what""".split()
)
MIN_ORDERS = 0.25  # the share of its events that have no subject, in a text of instructions
PLACE = ["document", "sentence"]
NOWHERE = -1  # in place of an offset or an entity, which ready-made events lack


def events_in(mentions: Path) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Whole documents' events and their participants, whose `event` is a row of the same chunk."""
    for chunk in whole_documents(mentions, MENTIONS, CHUNK_ROWS):
        rows = _filled(chunk)
        rows = rows[(rows.status != "negated") & (rows.source != "relation")]
        rows = rows[~rows.verb.isin(AUXILIARIES)]
        if len(rows):
            yield _events_of(rows)


def _filled(chunk: pa.Table) -> pd.DataFrame:
    """What is unknown is "", False or NOWHERE."""
    blanks = {pa.string(): "", pa.bool_(): False, pa.int32(): NOWHERE}
    columns = (c.fill_null(blanks[c.type]) if c.type in blanks else c for c in chunk.columns)
    return pa.table(list(columns), chunk.column_names).to_pandas()


def _events_of(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    place = rows.verb_start.where(rows.verb_start != NOWHERE, rows.position - 2**30)
    rows = rows.assign(event=rows.groupby(["document_number", "sentence", place]).ngroup())
    rows = rows.sort_values("event", kind="stable")
    first = rows.drop_duplicates("event").set_index("event")
    participants = _participants(rows)
    is_year = rows.object.str.fullmatch(r"(1\d|20)\d\d") & rows.preposition.isin(["in", "on"])
    years = rows[is_year].drop_duplicates("event").set_index("event").object.astype(int)
    events = pd.DataFrame(
        {
            "document": first.document_number,
            "sentence": first.sentence,
            "start": first.verb_start,
            "end": first.verb_end,
            "form": first.verb,
            "verb": first.lemma.where(first.lemma != "", first.verb),
            "particle": first.particle,
            "tense": first.tense,
            "precedes": first.precedes,
            "follows": first.follows,
            "year": years.reindex(first.index, fill_value=0).astype(np.int16),
            "is_passive": first.passive,
            "is_alleged": first.alleged,
            "is_planned": first.status == "unrealised",
            "is_noun": first.source == "noun",
        }
    )
    has_clause = events.index.isin(rows.event[rows.object_kind == "clause"])
    has_patient = events.index.isin(participants.event[participants.slot == PATIENT])
    only_introduces = (has_clause | events.verb.isin(REPORTING)) & ~has_patient
    is_state = events.verb.isin(STATIVE) | (events.is_passive & events.verb.isin(STATIVE_PASSIVE))
    is_bare = ~events.index.isin(participants.event[participants.slot != AGENT])
    is_empty = events.verb.isin(LIGHT) & (events.particle == "") & (is_bare | events.is_passive)
    # Among sentences with subjects, an order is an aside to the reader: "Click here."
    is_implied = first.subject == ""
    is_aside = is_implied & (first.subject_lemma == ADDRESSEE)
    is_aside &= is_implied.groupby(events.document).transform("mean") < MIN_ORDERS
    is_untold = events.is_planned | only_introduces | is_state | is_empty | is_aside
    # "Made a landing" is one event, though the extractor gives one for each word.
    objects = participants[participants.slot == PATIENT].join(events[~is_untold][PLACE], on="event")
    places = [
        pd.MultiIndex.from_frame(each[[*PLACE, "start"]]) for each in (events, objects.dropna())
    ]
    is_echo = events.is_noun & (events.tense != "") & places[0].isin(places[1])
    events["is_happening"] = ~(is_untold | is_echo)
    events["link"], events["phrase"] = _phrases(events, participants)
    return events, participants


def _participants(rows: pd.DataFrame) -> pd.DataFrame:
    object_slot = np.select(
        [rows.passive & (rows.preposition == "by"), rows.preposition != "", rows.passive],
        [AGENT, rows.preposition, COMPLEMENT],  # the "mayor" of "was elected mayor"
        PATIENT,
    )
    sides = [
        _side(rows, "subject", np.where(rows.passive, PATIENT, AGENT)),
        _side(rows, "object", object_slot),
    ]
    both = pd.concat(sides).drop_duplicates(["event", "slot", "start", "word"])
    return both.sort_values("event", kind="stable").reset_index(drop=True)


def _side(rows: pd.DataFrame, side: str, slots: np.ndarray) -> pd.DataFrame:
    """The subjects or the objects. `noun` and `name` are the entity's, so a pronoun has them."""
    own = rows.filter(regex=f"^{side}_").rename(columns=lambda name: name.partition("_")[2])
    lemma = own.lemma.where(own.lemma != "", rows[side])
    is_common = ~own.kind.isin(["name", "pronoun"]) & ~lemma.isin(VAGUE | PERSONAL_PRONOUNS)
    noun = lemma.where(is_common, own.noun.mask(own.noun.isin(VAGUE), ""))
    # An entity's head is its name if it has one, and else its noun.
    name = own.head_lemma.where(own.head_lemma != own.noun, "")
    animate = [each for each in noun.unique() if animacy_of(each) != "thing"]
    frame = pd.DataFrame(
        {
            "event": rows.event,
            "slot": slots,
            "word": rows[side],
            "lemma": lemma,
            "noun": noun,
            "name": name.mask((name == "") & (own.kind == "name"), lemma),
            "entity": own.entity,
            "start": own.start,
            "end": own.end,
            "phrase": own.phrase,
            "is_animate": lemma.isin(PERSONAL_PRONOUNS)
            | noun.isin(animate)
            | ((noun == "") & (own.kind == "name")),
        }
    )
    return frame[(frame.word != "") & ~own.kind.isin(["time", "amount", "clause"])]


def _phrases(events: pd.DataFrame, participants: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Each event's first preposition, and its lemmas without names: "worker fall from ladder"."""
    nouns = participants[participants.noun != ""]

    def first(rows: pd.DataFrame, words: pd.Series) -> pd.Series:
        return words.groupby(rows.event).first().reindex(events.index, fill_value="")

    agents, patients = (nouns[nouns.slot == slot] for slot in (AGENT, PATIENT))
    rest = nouns[~nouns.slot.isin([AGENT, PATIENT])]
    oblique = first(rest, rest.slot.replace(COMPLEMENT, "") + " " + rest.noun)
    words = [events.verb, events.particle, first(patients, patients.noun), oblique]
    phrases = first(agents, agents.noun).str.cat(words, " ").str.split().str.join(" ")
    return first(rest, rest.slot), phrases
