"""How a mention becomes an event."""

from eventlm.settings import Settings


class EventForm(Settings):
    """What a model must remember of its training data, to read new events in the same way."""

    keep_negated: bool = False
    keep_objectless: bool = False
    keep_unrealised: bool = True
    keep_narrators: bool = True
    keep_noun_events: bool = True
    referents: bool = True
    lemmas: bool = False
