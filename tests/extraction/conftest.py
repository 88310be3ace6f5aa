import pytest

from eventlm.extraction.parsing import load_parser
from eventlm.prepare.form import EventForm
from eventlm.typed.readings import read_text


@pytest.fixture(scope="session")
def loaded(parser):
    return load_parser(parser)


@pytest.fixture
def mentions(loaded):
    return lambda text: [each.mention for each in read_text(loaded, text, EventForm())]


@pytest.fixture
def events(loaded):
    """What a text gives after the filters, as phrases."""

    def read(text, **form):
        kept = [
            each
            for each in read_text(loaded, text, EventForm(**{"referents": False} | form))
            if not each.reason
        ]
        return ", ".join(str(each.event) for each in kept)

    return read
