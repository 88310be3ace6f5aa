"""The Python API. PyTorch and spaCy are imported only by the calls that need them."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from eventlm.errors import UserError
from eventlm.events import UNKNOWN, Event

if TYPE_CHECKING:
    from eventlm.generation.readable import ReadableSearcher
    from eventlm.generation.search import Searcher
    from eventlm.models.base.event_model import EventModel
    from eventlm.scripts.corpus import Scripts

Events = str | Event | Iterable[str | Event]
Doubt = Literal["negated", "unrealised", "alleged"]
DecodingName = Literal["attested", "readable", "papers"]

MAX_GIVEN_EVENTS = 100
MAX_NEW_EVENTS = 50
MAX_BEAM = 500
PREDICTION_BEAM = 50  # the narrowest that `predict` uses: one of width `top` can miss likely events


class Prediction(NamedTuple):
    event: Event
    probability: float


class Model:
    """A trained model, from `load`. Events may be `Event`s, plain English or token form."""

    def __init__(self, network: EventModel) -> None:
        self._network = network

    def read(self, given: Events, *, particles: bool = False) -> list[Event]:
        """The input as events in the model's training form, as every other method reads it.

        That form lacks the "off" of "turned off". `particles` keeps it as the preposition, as the
        decoding "attested" does.
        """
        from eventlm.typed.reader import TypedReader

        parts = [given] if isinstance(given, (str, Event)) else list(given)
        for each in parts:
            if not isinstance(each, (str, Event)):
                raise UserError(f"An event is a string or an eventlm.Event, not {each!r}.")
        _check_range("The number of events given", len(parts), MAX_GIVEN_EVENTS)
        form, vocabulary = self._network.conventions, self._network.vocabulary
        events = TypedReader(form, vocabulary, self._parser, particles).read(parts)
        _check_range("The number of events given", len(events), MAX_GIVEN_EVENTS)
        return events

    def unknown_words(self, given: Events) -> list[str]:
        """The words read as `<unk>`. If there are any, `score` is not comparable with others."""
        events = self.read(given)
        missing = [UNKNOWN for event in events if UNKNOWN in event]  # an object that was left out
        return list(dict.fromkeys(self._network.unknown_words(events) + missing))

    def generate(
        self,
        seed: Events,
        events: int = 3,
        *,
        beam: int = 5,
        sample: bool = False,
        temperature: float = 1.0,
        random_seed: int | None = None,
        decoding: DecodingName | None = None,
        scripts: Scripts | None = None,
    ) -> list[Event]:
        """The events that follow the seed, by beam search or by sampling.

        "attested", the default with `scripts`, chooses among their corpus's own events, and may
        find fewer. "readable", the default without, looks for new steps that fit the seed.
        "papers" goes by probability alone.
        """
        decoding = decoding or ("attested" if scripts else "readable")
        if decoding not in get_args(DecodingName):
            raise UserError(f'decoding is "attested", "readable" or "papers", not {decoding!r}.')
        if decoding == "attested" and (sample or not scripts):
            raise UserError(
                "The decoding `attested` needs a project's scripts, and does not sample. The "
                "decoding `readable` needs none, and does."
            )
        if decoding != "attested" and scripts:
            raise UserError(f"The decoding `{decoding}` uses no scripts. Leave one of them out.")
        _check_range("events", events, MAX_NEW_EVENTS)
        _check_range("beam", beam, MAX_BEAM)
        if not 0 < temperature < math.inf:
            raise UserError(f"temperature must be above zero, not {temperature}.")
        if not 0 <= (random_seed or 0) < 2**63:
            raise UserError(f"random_seed must be from 0 to 2**63 - 1, not {random_seed}.")
        if scripts:
            return scripts.schema(self.read(seed, particles=True), events, self._fit)
        from eventlm.generation.search import sampler

        given = self._read(seed)
        if decoding == "readable":
            draw = sampler(temperature, random_seed) if sample else None
            return self._readable.continued(given, events, beam, draw)
        if sample:
            return self._searcher.sample(given, events, temperature, random_seed).events
        return self._searcher.beam_search(given, events, beam)[0].events

    def predict(self, context: Events, top: int = 10) -> list[Prediction]:
        """The likeliest next events that beam search finds, with the model's probabilities."""
        _check_range("top", top, MAX_BEAM)
        found = self._searcher.beam_search(self._read(context), 1, max(top, PREDICTION_BEAM))
        return [Prediction(events[0], math.exp(score)) for events, score in found[:top]]

    def score(self, sequence: Events) -> float:
        """The sequence's log-probability in nats; for an autoencoder, its variational bound."""
        from eventlm.scoring import sequence_costs

        events = self._read(sequence, "the score is not comparable. It is ")
        return -float(sequence_costs(self._network, [events]).sum())

    def codes(self, sequence: Events) -> list[int]:
        """HAQAE's or NOHIER's code for each latent, the root first."""
        from eventlm.generation import latents

        return latents.codes_of(latents.quantised(self._network), self._read(sequence))

    def decode(self, codes: Iterable[int], events: int = 3, *, beam: int = 5) -> list[Event]:
        """The likeliest sequence under these codes, with no seed."""
        from eventlm.generation import latents

        _check_range("events", events, MAX_NEW_EVENTS)
        _check_range("beam", beam, MAX_BEAM)
        return latents.decode(self._searcher, list(codes), events, beam)

    def _fit(self, story: Sequence[Event], events: Sequence[Event]) -> list[float]:
        from eventlm.scoring import damped_pmi

        in_form = list(map(self._network.conventions.of_written, events))
        return damped_pmi(self._network, story, in_form)

    @cached_property
    def _parser(self) -> str:
        from eventlm.project.params import project_parser

        return project_parser()

    @cached_property
    def _searcher(self) -> Searcher:
        from eventlm.generation.search import Searcher

        return Searcher(self._network)

    @cached_property
    def _readable(self) -> ReadableSearcher:
        from eventlm.generation.readable import ReadableSearcher

        return ReadableSearcher(self._searcher)

    def _read(self, given: Events, caution: str = "") -> list[Event]:
        events = self.read(given)
        if unknown := ", ".join(self.unknown_words(events)):
            message = f"not in the model's vocabulary, so {caution}read as {UNKNOWN}: {unknown}"
            warnings.warn(message, stacklevel=3)
        return events


def load(folder: str | PathLike[str], *, device: str = "auto") -> Model:
    """Open a model folder, such as models/haqae."""
    from eventlm.model_folder import load_model, read_config
    from eventlm.nn.devices import choose_device
    from eventlm.project.plugins import load_plugins

    if read_config(Path(folder)).plugin:
        load_plugins()
    return Model(load_model(Path(folder), choose_device(device)))


def extract(text: str, *, parser: str | None = None, include: Iterable[Doubt] = ()) -> list[Event]:
    """The events that English text states as facts, in order, after the papers' filters.

    `include` adds those that are "negated", "unrealised" or "alleged".
    """
    from eventlm.corpus.repair import repaired
    from eventlm.prepare.form import EventForm
    from eventlm.project.params import project_parser
    from eventlm.typed.reader import named_parser
    from eventlm.typed.readings import read_text

    wanted = {include} if isinstance(include, str) else set(include)
    if odd := wanted - set(get_args(Doubt)):
        raise UserError(f"include takes {', '.join(get_args(Doubt))}, not {odd.pop()!r}.")
    form = EventForm(
        referents=False, keep_negated="negated" in wanted, keep_unrealised="unrealised" in wanted
    )
    return [
        each.event
        for each in read_text(named_parser(parser or project_parser()), repaired(text), form)
        if not each.reason and (not each.mention.alleged or "alleged" in wanted)
    ]


def _check_range(name: str, value: int, highest: int) -> None:
    if not 1 <= value <= highest:
        raise UserError(f"{name} must be from 1 to {highest}, not {value}.")
