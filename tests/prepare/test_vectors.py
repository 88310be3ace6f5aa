import numpy as np
import pytest
import spacy

from eventlm.errors import UserError
from eventlm.lexicon.vectors import export_vectors, other_vectors, read_vectors

GLOVE = "fire 1.0 2.0\nParis 3.0 4.0\nrain 5.0 6.0\n"
EXPECTED = {"fire": [1, 2], "paris": [3, 4]}


def read(path):
    return {word: v.tolist() for word, v in read_vectors(path, ["fire", "paris", "x"]).items()}


@pytest.mark.parametrize("text", [GLOVE, "3 2\n" + GLOVE, "\ufeff" + GLOVE.replace("\n", " \r\n")])
def test_glove_and_word2vec_text(tmp_path, text):
    (tmp_path / "v.txt").write_bytes(text.encode())
    assert read(tmp_path / "v.txt") == EXPECTED


def test_a_short_row_is_named(tmp_path):
    (tmp_path / "v.txt").write_text("rain 1.0 2.0\nfire 1.0\n")
    with pytest.raises(UserError, match="line 2"):
        read(tmp_path / "v.txt")


def test_a_spacy_pipelines_vectors(tmp_path):
    nlp = spacy.blank("en")
    for word, vector in EXPECTED.items():
        nlp.vocab.set_vector(word, np.array(vector, np.float32))
    nlp.to_disk(tmp_path / "pipeline")
    export_vectors(tmp_path / "pipeline", tmp_path / "vectors")
    assert read(tmp_path / "vectors") == EXPECTED


def test_other_vectors_are_those_outside_the_vocabulary_up_to_a_limit(
    tmp_path, vocabulary, monkeypatch
):
    monkeypatch.setattr("eventlm.lexicon.vectors.MAX_OTHER_WORDS", 3)
    (tmp_path / "glove.txt").write_text("fire 1 2\nOslo 3 4\nzebra 5 6\noslo 7 8\nyak 9 0\n")
    words, vectors = other_vectors(tmp_path / "glove.txt", vocabulary)
    assert dict(zip(words, vectors.tolist(), strict=True)) == {"oslo": [7, 8], "zebra": [5, 6]}
