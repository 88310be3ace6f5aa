import numpy as np
import pytest
from support import CPU, TINY, examples_of

from eventlm.events import MASK, Event
from eventlm.prepare.perturbations import permutations, perturbation

AUTOREGRESSIVE, AUTOENCODER = TINY.perturb.autoregressive, TINY.perturb.autoencoder


def pairs(folder, texts, kind, recipe):
    """Each example's input and target, as strings of one letter an event."""
    sequences = [[Event(letter, "s", "o") for letter in text] for text in texts]
    examples, vocabulary = examples_of(folder, sequences, kind, recipe)

    def spell(events):
        words = [
            [[*vocabulary.words, *examples.rare_words][i] for i in event]
            for event in events[0].tolist()
        ]
        return "".join("_" if event == [MASK] * 4 else event[0] for event in words)

    batches = (examples.batch(np.array([row]), CPU) for row in range(len(examples)))
    return [(spell(batch.source), spell(batch.target)) for batch in batches]


def test_the_three_permutations_of_abcd():
    assert ["".join(each) for each in permutations("ABCD")] == ["DCBA", "BDAC", "CADB"]


def test_a_language_model_reads_and_predicts_the_copy(tmp_path):
    found = pairs(tmp_path, ["ABCD"], "permute", AUTOREGRESSIVE)
    assert found == [(text, text) for text in ("ABCD", "DCBA", "BDAC", "CADB")]


def test_an_autoencoder_restores_a_tenth_of_the_sequences(tmp_path):
    found = pairs(tmp_path, ["ABCD"] * 50, "permute", AUTOENCODER)
    assert len(found) == 50 + 5 * 3
    assert {target for _, target in found} == {"ABCD"}


def test_an_autoencoder_can_reconstruct_the_copy_instead(tmp_path):
    found = pairs(tmp_path, ["ABCD"], "mask", AUTOENCODER.model_copy(update={"denoise": False}))
    assert len(found) == 2 and all(source == target for source, target in found)


@pytest.mark.parametrize("kind", ["dropout", "mask"])
@pytest.mark.parametrize(
    ("recipe", "copies"),
    [(AUTOREGRESSIVE, [0, 1, 1, 1, 2, 2, 2, 3, 3]), (AUTOENCODER, [0, 0, 1, 1, 1, 1, 2, 2, 2])],
)
def test_copy_counts_by_length(tmp_path, kind, recipe, copies):
    for n, expected in enumerate(copies, start=2):
        text = "ABCDEFGHIJ"[:n]
        original, *sources = (source for source, _ in pairs(tmp_path, [text], kind, recipe))
        assert original == text and len(set(sources)) == len(sources) == expected
        for source in sources:
            kept = source.replace("_", "")
            assert len(kept) == n - n // 3 and list(kept) == sorted(kept)
            assert len(source) == (n if kind == "mask" else len(kept))


def test_copies_differ_from_each_other_and_from_the_original(tmp_path):
    found = pairs(tmp_path, ["AB", "CC"], "permute", AUTOREGRESSIVE)
    assert sorted(source for source, _ in found) == ["AB", "BA", "CC"]


@pytest.mark.parametrize("recipe", [AUTOREGRESSIVE, AUTOENCODER])
def test_a_plugin_may_reword_mask_and_add_events(tmp_path, recipe):
    @perturbation("mine")
    def mine(events, rng):
        reworded = [events[0]._replace(verb="b"), events[1]._replace(verb="NEW")]
        longer = [*events, Event(MASK, MASK, MASK, MASK), events[0]]
        return [reworded, events, longer, reworded]

    found = pairs(tmp_path, ["ab", "cd"], "mine", recipe)
    sources = ["ab", "cd", "bnew", "ab_a", "bnew", "cd_c"]
    targets = ["ab", "cd", "ab", "ab", "cd", "cd"] if recipe is AUTOENCODER else sources
    assert found == list(zip(sources, targets, strict=True))
