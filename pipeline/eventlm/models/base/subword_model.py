"""A pretrained causal language model that reads events as text. A subclass says how."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from eventlm.errors import UserError
from eventlm.events import Event
from eventlm.files import fingerprint
from eventlm.models.base.event_model import Batch, Decoding, EventModel, Loss, ModelSettings
from eventlm.nn.devices import has_bf16, keep_few_kernels
from eventlm.nn.packing import Request, Subwords, check_length, log_likelihoods, packing_error
from eventlm.settings import Text
from eventlm.vocabulary import Vocabulary

Words = Sequence[Sequence[str]]  # each event's four tokens
MAX_PACKING_ERROR = 0.01  # nats. Rounding gives under a tenth of it.


class SubwordSettings(ModelSettings):
    pretrained: Text
    """The name or folder of any causal language model."""
    revision: Text | None = None
    """A branch, tag or commit on the hub; null for the latest or, with `phrase`'s default base,
    a fixed one. The model folder records it, and a new one retrains."""
    bf16: bool = False
    """Train and score in bf16 where the processor has it, whatever `train.precision` is. Scores
    then depend a little on the processor and the batch."""

    def pinned(self) -> Self:
        """`revision` becomes the hub's commit, or a hash of a folder's files."""
        if Path(self.pretrained).is_dir():
            return self.model_copy(update={"revision": fingerprint(Path(self.pretrained))})
        from huggingface_hub import hf_hub_download

        try:
            config = hf_hub_download(self.pretrained, "config.json", revision=self.revision)
        except (OSError, ValueError):
            return self  # loading it will say what is wrong
        return self.model_copy(update={"revision": Path(config).parent.name})


def load_pretrained(settings: SubwordSettings, model_name: str) -> tuple[Any, Any]:
    """The network and its tokenizer."""
    from transformers import AutoModelForCausalLM, AutoTokenizer, logging

    logging.disable_progress_bar()
    name, options = settings.pretrained, {"revision": settings.revision, "trust_remote_code": False}
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        # Left to itself it fetches kernels from the hub on a GPU, which an offline node cannot.
        network = AutoModelForCausalLM.from_pretrained(
            name, dtype=torch.float32, use_kernels=False, **options
        )
    except (OSError, ValueError) as error:
        raise UserError(
            f'Could not load "{name}" ({error}). Set model.{model_name}.pretrained to the name or '
            f"folder of a causal language model, and model.{model_name}.revision to one of its "
            "commits or to null."
        ) from error
    if (gap := packing_error(network)) > MAX_PACKING_ERROR:
        raise UserError(
            f'"{name}" scores sequences differently when eventlm packs them together (by {gap:.2g} '
            f"nats), so its results would be wrong. Set model.{model_name}.pretrained to another."
        )
    return network, tokenizer


class SubwordModel(EventModel):
    settings: SubwordSettings

    def __init__(self, settings: Any, vocabulary: Vocabulary, network: Any, tokenizer: Any) -> None:
        super().__init__(settings, vocabulary)
        if settings.bf16:
            keep_few_kernels()
        self.network, self.tokenizer = network, tokenizer
        start = tokenizer.bos_token_id
        self.start_token: int = tokenizer.eos_token_id if start is None else start
        self._spelling = lru_cache(200_000)(self.tokenize)

    @abstractmethod
    def tokenize(self, word: str) -> Subwords:
        """A word's subword ids. `spell` caches them."""

    @abstractmethod
    def written(self, events: Words) -> Subwords:
        """The subword ids that are scored for these events."""

    @abstractmethod
    def context(self, events: Words) -> Subwords:
        """The subword ids that condition the next event. `events` may be empty."""

    @classmethod
    def skeleton(cls, settings: Any, vocabulary: Vocabulary, folder: Path) -> Self:
        from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

        files, options = folder / "pretrained", {"trust_remote_code": False}
        network = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(files, **options))
        return cls(settings, vocabulary, network, AutoTokenizer.from_pretrained(files, **options))

    def save_extras(self, folder: Path) -> None:
        self.network.config.save_pretrained(folder / "pretrained")
        self.tokenizer.save_pretrained(folder / "pretrained")

    def unknown_words(self, events: Sequence[Event]) -> list[str]:
        return []

    def spell(self, word: str) -> Subwords:
        return self._spelling(word)

    def token_vectors(self) -> Tensor:
        return self.network.get_input_embeddings().weight

    def encode(self, text: str) -> Subwords:
        """A corpus's text never becomes one of the tokenizer's special tokens."""
        options = {"add_special_tokens": False, "split_special_tokens": True}
        return tuple(self.tokenizer.encode(text, **options))

    def forward(self, batch: Batch, step: int = 0) -> Loss:
        return Loss(self.sequence_costs(batch)[0].sum())

    def sequence_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        opening, rows = self.context([]), self.words_of(batch.target, batch.rare_words)
        nll = -self.log_likelihoods([Request(opening, self.written(row)) for row in rows])
        return nll, torch.zeros_like(nll)

    def continuation_log_probs(self, batch: Batch) -> Tensor:
        contexts = map(self.context, self.words_of(batch.source, batch.rare_words))
        requests = [
            Request(context, self.written(row))
            for context, candidates in zip(contexts, batch.target, strict=True)
            for row in self.words_of(candidates, batch.rare_words)
        ]
        return self.log_likelihoods(requests).view(batch.target.shape[:2])

    def log_likelihoods(self, requests: Sequence[Request]) -> Tensor:
        in_bf16 = self.settings.bf16 and has_bf16(self.device)
        with torch.autocast(self.device.type, torch.bfloat16) if in_bf16 else nullcontext():
            return log_likelihoods(self.network, requests)

    def start_decoding(self, prefix: Sequence[Event]) -> Decoding:
        context = self.context([event.tokens() for event in prefix])
        return _CachedDecoding(self.network, torch.tensor([context], device=self.device))

    def words_of(self, ids: Tensor, rare_words: Sequence[str]) -> list[Words]:
        """Word ids (batch, events, 4) back to strings."""
        words, size = self.vocabulary.words, len(self.vocabulary)
        return [
            [[words[i] if i < size else rare_words[i - size] for i in event] for event in sequence]
            for sequence in ids.tolist()
        ]


class _CachedDecoding:
    log_probs: Tensor

    def __init__(self, network: Any, context: Tensor) -> None:
        self._network, self._length = network, 0
        self._cache: Any = None
        self._read(context)

    def advance(self, parents: Tensor, tokens: Tensor) -> None:
        self._cache.reorder_cache(parents)
        self._read(tokens[:, None])

    def _read(self, tokens: Tensor) -> None:
        self._length += tokens.shape[1]
        check_length(self._network, self._length)
        result = self._network(tokens, cache=self._cache, use_cache=True)
        self._cache = result.cache
        self.log_probs = result.logits[:, -1].log_softmax(dim=-1)
