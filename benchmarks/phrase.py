"""`phrase` beside the same network under Hugging Face's Trainer, and scored a choice at a time.

It reads the project's data, so run `dvc repro perturb tasks` first.
"""

import tempfile
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
import typer
from torch.nn.utils.rnn import pad_sequence

from benchmarks.generated import ROOT
from benchmarks.measure import in_fresh_process, show
from benchmarks.rates import now
from eventlm.evaluation.cloze import likelihoods
from eventlm.evaluation.questions import read_questions
from eventlm.models.phrase import Phrase
from eventlm.nn.devices import choose_device, has_bf16, keep_freed_memory
from eventlm.prepare.tokens import Tokens
from eventlm.project import paths
from eventlm.project.params import load_params
from eventlm.training.batches import Examples
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper
from eventlm.vocabulary import Vocabulary

PRESET = ROOT / "presets" / "phrase.yaml"
IGNORED = -100


class Timed(NamedTuple):
    rate: float
    nats: np.ndarray  # to compare with the other cases'


def main(device: str = "auto", steps: int = 6, items: int = 24) -> None:
    print(f"bf16 in hardware: {has_bf16(choose_device(device))}")
    trained = {
        "Trainer, its defaults": in_fresh_process(_by_trainer, device, steps, False),
        "Trainer, our layers and batch size": in_fresh_process(_by_trainer, device, steps, True),
        "ours": in_fresh_process(_by_us, device, steps),
    }
    _report("Training", "sequences/s", "loss before training", trained)
    for task, title in {"inc": "Inverse Narrative Cloze", "next_event": "Next event"}.items():
        scored = {
            name: in_fresh_process(_score, device, task, items, name == "ours")
            for name in ("a choice at a time", "ours")
        }
        _report(title, "items/s", "a score", scored)


def _report(title: str, unit: str, compared: str, runs: dict) -> None:
    plain = next(iter(runs.values())).result
    rows = [
        (name, f"{rate:.2f}", f"{rate / plain.rate:.2f}", f"{gap:.1e}", f"{memory:,.0f}")
        for name, ((rate, nats), _, memory) in runs.items()
        for gap in [np.abs(nats / plain.nats - 1).max()]
    ]
    show(title, ("case", unit, "ratio", f"relative gap in {compared}", "peak MB"), rows)


def _model(device: str) -> Phrase:
    keep_freed_memory()  # for every case, so that the ratios are of the code alone
    settings = load_params(PRESET).settings_of("phrase").pinned()
    model = Phrase.create(settings, Vocabulary.load(paths.VOCABULARY), None)
    return model.to(choose_device(device))


def _batches(model: Phrase, steps: int) -> tuple[Examples, list[np.ndarray]]:
    table = paths.EXAMPLES / f"{model.family}.parquet"
    examples = Examples(Tokens(paths.TOKENS), table, model.vocabulary)
    return examples, list(islice(examples.plan(model.settings.batch_size, 0), steps))


def _by_us(device: str, steps: int) -> Timed:
    model, params = _model(device), load_params(PRESET)
    examples, batches = _batches(model, steps)
    stepper = Stepper(model, examples, params.train, params.runtime, Rank(model.device))
    with torch.no_grad():
        loss = model(examples.batch(batches[0], model.device)).nll.item()
    start = now(model.device)
    for step, rows in enumerate(batches):
        stepper(step, rows, model.settings.learning_rate)
    return Timed(sum(map(len, batches)) / (now(model.device) - start), np.array(loss))


def _by_trainer(device: str, steps: int, is_like_ours: bool) -> Timed:
    from transformers import Trainer, TrainingArguments

    model = _model(device)
    examples, batches = _batches(model, steps)
    texts = [
        torch.tensor(model.context(events))
        for rows in batches
        for batch in [examples.batch(rows, model.device)]
        for events in model.words_of(batch.target, batch.rare_words)
    ]

    def collate(rows: list[torch.Tensor]) -> dict[str, torch.Tensor]:
        labels = pad_sequence(rows, batch_first=True, padding_value=IGNORED)
        inputs = {"input_ids": labels.clamp(min=0), "attention_mask": labels != IGNORED}
        labels[:, : len(model.context([]))] = IGNORED
        return inputs | {"labels": labels}

    with torch.no_grad():
        first = {k: v.to(model.device) for k, v in collate(texts[: len(batches[0])]).items()}
        loss = model.network(**first).loss * (first["labels"] != IGNORED).sum()
    options = {"per_device_train_batch_size": model.settings.batch_size} if is_like_ours else {}
    network = model.network if is_like_ours else model.network.requires_grad_(True)
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            num_train_epochs=1,
            save_strategy="no",
            disable_tqdm=True,
            use_cpu=model.device.type == "cpu",
            **options,
        )
        trainer = Trainer(network, arguments, data_collator=collate, train_dataset=texts)
        start = now(model.device)
        trainer.train()
        return Timed(len(texts) / (now(model.device) - start), np.array(loss.item()))


@torch.inference_mode()
def _score(device: str, task: str, items: int, is_ours: bool) -> Timed:
    model = _model(device).eval()
    choices = read_questions(paths.questions("dev"))[task].choices[:items]

    def plainly(prefix: tuple, candidate: tuple) -> float:
        context = model.context([event.tokens() for event in prefix])
        scored = model.written([event.tokens() for event in candidate])
        tokens = torch.tensor(context + scored, device=model.device)
        log_probs = model.network(tokens[None]).logits[0, :-1].log_softmax(dim=1)
        return log_probs.gather(1, tokens[1:, None])[len(context) - 1 :].sum().item()

    plainly(choices[0].prefix, choices[0].candidates[0])  # brings the weights into memory
    start = now(model.device)
    if is_ours:
        scores = likelihoods(model, choices)
    else:
        scores = [[plainly(prefix, each) for each in candidates] for prefix, candidates in choices]
    return Timed(len(choices) / (now(model.device) - start), np.array(scores))


if __name__ == "__main__":
    typer.run(main)
