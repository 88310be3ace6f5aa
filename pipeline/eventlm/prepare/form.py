"""How a mention becomes an event."""

from eventlm.settings import Settings


class EventForm(Settings):
    """What a model must remember of its training data, to read new events in the same way."""

    keep_negated: bool = False
    """Keep "did not win" as "win"."""
    keep_objectless: bool = False
    """Keep "the volcano erupted", with the object `_NULL_`."""
    keep_unrealised: bool = True
    """Keep "tried to win" and "may win" as "win"."""
    keep_narrators: bool = True
    """Keep the events of "I", "we" and "you", imperatives among them."""
    keep_noun_events: bool = True
    """Keep "the army's destruction of the bridge" as "army destroyed bridge"."""
    referents: bool = True
    """Replace a pronoun by what it refers to, where that is known."""
    lemmas: bool = False
    """Use lemmas for verbs, subjects and objects."""
