"""A pretrained causal language model, fine-tuned on event tokens (Koupaee et al. 2021)."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from eventlm.errors import UserError
from eventlm.events import MASK, NULL, SEPARATOR, UNKNOWN, Event
from eventlm.files import fingerprint
from eventlm.models.base.event_model import Batch, Decoding, EventModel, Loss, ModelSettings
from eventlm.models.registry import model
from eventlm.nn.pretrained import Pretrained
from eventlm.settings import Text
from eventlm.vocabulary import Vocabulary

# The tokens that are added, and the text whose embedding each may start from.
SPECIAL_TOKENS = {SEPARATOR: ";", NULL: ",", MASK: " _", UNKNOWN: " something"}
SCORING_ROWS = 16  # a row's logits take megabytes
IGNORED = -100


class Gpt2Settings(ModelSettings):
    epochs: PositiveFloat = 1.0
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat = 6.25e-05
    weight_decay: NonNegativeFloat = 0.01
    clip_norm: PositiveFloat = 1.0
    pretrained: Text = "openai-community/gpt2"
    revision: Text | None = None
    borrow_embeddings: bool = True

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


@model("gpt2", Gpt2Settings)
class Gpt2(EventModel):
    neutral_seed = Event("did", "someone", "something")

    def __init__(
        self, settings: Gpt2Settings, vocabulary: Vocabulary, network: Any, tokenizer: Any
    ) -> None:
        super().__init__(settings, vocabulary)
        self.network, self.tokenizer = network, tokenizer
        start = tokenizer.bos_token_id
        self.start_token = tokenizer.eos_token_id if start is None else start
        self._spelling = lru_cache(200_000)(self._tokenize)

    @classmethod
    def create(cls, settings: Any, vocabulary: Vocabulary, pretrained: Pretrained) -> Self:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        name, revision = settings.pretrained, settings.revision
        try:
            tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
            network = AutoModelForCausalLM.from_pretrained(
                name, revision=revision, dtype=torch.float32
            )
        except (OSError, ValueError) as error:
            raise UserError(
                f'Could not load "{name}" ({error}). Set model.gpt2.pretrained to '
                "the name or folder of a causal language model."
            ) from error
        tokenizer.add_tokens(list(SPECIAL_TOKENS), special_tokens=True)
        network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        if settings.borrow_embeddings:
            for layer in (network.get_input_embeddings(), network.get_output_embeddings()):
                for token, text in SPECIAL_TOKENS.items():
                    lenders = layer.weight.data[tokenizer.encode(text, add_special_tokens=False)]
                    layer.weight.data[tokenizer.convert_tokens_to_ids(token)] = lenders.mean(dim=0)
        return cls(settings, vocabulary, network, tokenizer)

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

    def spell(self, word: str) -> tuple[int, ...]:
        return self._spelling(word)

    def forward(self, batch: Batch, step: int = 0) -> Loss:
        rows = self._rows(batch.target, batch.rare_words)
        return Loss(self._nll([([self.start_token], row) for row in rows]).sum())

    def sequence_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        rows = self._rows(batch.target, batch.rare_words)
        nll = self._nll_in_chunks([([self.start_token], row) for row in rows])
        return nll, torch.zeros_like(nll)

    def continuation_log_probs(self, batch: Batch) -> Tensor:
        pairs = [
            (context, row)
            for context, candidates in zip(self._contexts(batch), batch.target, strict=True)
            for row in self._rows(candidates, batch.rare_words)
        ]
        return -self._nll_in_chunks(pairs).view(batch.target.shape[:2])

    def start_decoding(self, prefix: Sequence[Event]) -> Decoding:
        context = torch.tensor(self._contexts(self.batch_of([prefix])), device=self.device)
        return _CachedDecoding(self.network, context)

    def _tokenize(self, word: str) -> tuple[int, ...]:
        if word in SPECIAL_TOKENS:
            return (self.tokenizer.convert_tokens_to_ids(word),)
        options = {"add_special_tokens": False, "split_special_tokens": True}
        return tuple(self.tokenizer.encode(f" {word}", **options))

    def _rows(self, events: Tensor, rare_words: Sequence[str]) -> list[list[int]]:
        """(batch, events, 4) word ids -> subword ids, with separators between events."""
        words, size = self.vocabulary.words, len(self.vocabulary)
        rows = []
        for sequence in events.tolist():
            spelled = (
                [SEPARATOR, *(words[i] if i < size else rare_words[i - size] for i in event)]
                for event in sequence
            )
            rows.append([t for event in spelled for word in event for t in self.spell(word)][1:])
        return rows

    def _contexts(self, batch: Batch) -> list[list[int]]:
        rows = self._rows(batch.source, batch.rare_words)
        return [[self.start_token, *row, *self.spell(SEPARATOR)] for row in rows]

    def _nll(self, pairs: Sequence[tuple[list[int], list[int]]]) -> Tensor:
        """Each (context, continuation) pair's cost. Neither context nor padding is scored."""
        inputs = [torch.tensor(context + scored[:-1]) for context, scored in pairs]
        labels = [
            torch.tensor([IGNORED] * (len(context) - 1) + scored) for context, scored in pairs
        ]
        _check_length(self.network, max(map(len, inputs)))
        # Padding comes last, where causal attention never looks, so fused kernels need no mask.
        padded = pad_sequence(inputs, batch_first=True).to(self.device)
        targets = pad_sequence(labels, batch_first=True, padding_value=IGNORED).to(self.device)
        logits = self.network(padded, use_cache=False).logits
        nll = functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none")
        return nll.view_as(targets).sum(dim=1)

    def _nll_in_chunks(self, pairs: Sequence[tuple[list[int], list[int]]]) -> Tensor:
        """Rows of like length go together, to waste little on padding."""
        order = torch.tensor([len(context) + len(scored) for context, scored in pairs]).argsort()
        chunks = [
            self._nll([pairs[i] for i in rows.tolist()]) for rows in order.split(SCORING_ROWS)
        ]
        return torch.cat(chunks)[order.argsort()]


def _check_length(network: Any, subwords: int) -> None:
    if subwords > (limit := getattr(network.config, "max_position_embeddings", subwords)):
        raise UserError(f"This model reads at most {limit} subwords. Use fewer events.")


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
        _check_length(self._network, self._length)
        result = self._network(tokens, cache=self._cache, use_cache=True)
        self._cache = result.cache
        self.log_probs = result.logits[:, -1].log_softmax(dim=-1)
