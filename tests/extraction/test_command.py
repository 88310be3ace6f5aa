import json

import pytest

TEXT = "It blew up the bridge. It rained.\nLee did not win the race.\nLee may sell his old car.\n"


@pytest.fixture
def extract(cli, tmp_path):
    (tmp_path / "t").write_text(TEXT)

    def rows(*options):
        output = cli("extract", tmp_path / "t", *options, "--format", "sentences")
        return [json.loads(line) for line in output.splitlines()]

    return rows


def test_plain_output_has_a_status_and_counts_every_drop(extract, cli):
    assert [(r["verb"], r["status"]) for r in extract("--stats")] == [("sell", "unrealised")]
    dropped = {"negated": 1, "no_object": 1, "pronoun": 1}
    assert json.loads(cli.captured.err)["events"] == {"extracted": 4, "kept": 1, "dropped": dropped}


def test_no_filter_shows_negation_and_particles_and_always_an_object(extract):
    assert [
        (r["sentence"], r["verb"], r["negated"], r["particle"]) for r in extract("--no-filter")
    ] == [
        (0, "blew", False, "up"),
        (1, "win", True, None),
        (2, "sell", False, None),
    ]


def test_all_shows_every_mention_with_its_sentence(extract):
    rows = extract("--all")
    assert [row["object"] for row in rows] == ["bridge", None, "race", "car"]
    assert rows[-1] == extract()[0] | {
        "lemma": "sell",
        "passive": False,
        "alleged": False,
        "subject_phrase": "Lee",
        "object_phrase": "his old car",
        "subject_referent": None,
        "object_referent": None,
        "text": "Lee may sell his old car.",
    }


def test_several_inputs_are_read_in_turn(extract, tmp_path):
    (tmp_path / "a").write_text("Kim bought a boat.\n")
    assert [row["verb"] for row in extract(tmp_path / "a")] == ["sell", "bought"]
