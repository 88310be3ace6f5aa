"""What users type, as a model reads it."""

import json

import numpy as np
import pytest
from support import RELEASED, as_inc, made_up_sequences, new_model

import eventlm
from eventlm.errors import UserError
from eventlm.evaluation.cloze import task_scores
from eventlm.evaluation.questions import Choice
from eventlm.events import NULL, Event, format_sequence
from eventlm.model_folder import save_model
from eventlm.prepare.conventions import Conventions, Lemmas
from eventlm.prepare.form import EventForm
from eventlm.typed import reader as english
from eventlm.vocabulary import RESERVED, Vocabulary

NO_WORDS = Vocabulary(RESERVED, np.zeros((len(RESERVED), 4), int))
LEMMAS = Lemmas({"arrested": "arrest", "found": "find"}, {"men": "man"})
RNNLM = RELEASED / "models" / "rnnlm"


def read(*texts, lemmas=None, **form):
    conventions = Conventions(
        form=EventForm(lemmas=bool(lemmas), **{"referents": False} | form),
        lemmas=lemmas or Lemmas({}, {}),
    )
    return format_sequence(english.TypedReader(conventions, NO_WORDS, "en_core_web_sm").read(texts))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("The central bank collapsed", "collapsed bank <unk> _NULL_"),
        ("the prime minister resigned", "resigned minister <unk> _NULL_"),
        ("The man was arrested.", "arrested man <unk> _NULL_"),
        ("the suspects were released", "released suspects <unk> _NULL_"),
        ("The central bank raised interest rates", "raised bank rates _NULL_"),
        ("An angry crowd stormed the old palace.", "stormed crowd palace _NULL_"),
        ("Oil prices went up", "went prices <unk> _NULL_"),
        ("Prices rose sharply.", "rose prices <unk> _NULL_"),
        ("Ann Lee, a retired pilot, sold planes.", "sold lee planes _NULL_"),
        ("Lee, a retired pilot, landed the plane.", "landed lee plane _NULL_"),
        (
            "Police arrested a man. He denied the charges.",
            "arrested police man _NULL_ <TUP> denied he charges _NULL_",
        ),
        (
            "The central bank raised rates, markets fell",
            "raised bank rates _NULL_ <TUP> fell markets <unk> _NULL_",
        ),
        # Short forms, on some of which the parser stumbles.
        ("storm hit coast", "hit storm coast _NULL_"),
        ("quake rocks city", "rocks quake city _NULL_"),
        (
            "lee director of museum, quake rocks city",
            "director lee museum of <TUP> rocks quake city _NULL_",
        ),
        ("bomb detonated", "detonated bomb <unk> _NULL_"),
        ("lee director of museum", "director lee museum of"),
        ("man pleaded guilty", "pleaded man guilty _NULL_"),
        ("man has gun", "has man gun _NULL_"),
        ("The fire spread to the forest.", "spread fire forest to"),
        ("spread fire forest to", "spread fire forest to"),
        ("erupted volcano _NULL_ _NULL_", "erupted volcano <unk> _NULL_"),
    ],
)
def test_english_and_short_forms(typed, tokens):
    assert read(typed) == tokens


def test_the_reports_seed_pairs_keep_their_meaning():
    from eventlm.evaluation.schemas import seed_pairs

    for topic, branches in seed_pairs():
        for event in (topic, *branches):
            assert read(str(event), keep_objectless=True) == format_sequence([event])


def test_two_readings_are_both_named():
    with pytest.warns(UserWarning, match='verb "fell". For the verb "market", type "market stock'):
        assert read("The stock market fell") == "fell market <unk> _NULL_"


@pytest.mark.parametrize(
    "typed", ["She did not sign the contract.", "he never left", "Nobody won the race"]
)
def test_a_negated_event_says_how_the_model_treats_those(typed):
    with pytest.raises(UserError, match=r"is negated\. This model was trained without such events"):
        read(typed)
    with pytest.warns(UserWarning, match="is negated. This model reads it as if it had happened"):
        assert read(typed, keep_negated=True).split()[0] in ("sign", "left", "won")


def test_an_unrealised_event_is_left_out_for_a_model_that_never_met_one():
    with pytest.warns(UserWarning, match="is unrealised.*left out"):
        assert (
            read("The gunman fired a shot and may kill the judge.", keep_unrealised=False)
            == "fired gunman shot _NULL_"
        )


def test_events_are_read_in_the_form_of_the_models_training():
    assert read("The volcano erupted.", keep_objectless=True) == "erupted volcano _NULL_ _NULL_"
    for typed in (
        "Police arrested two young men.",
        "police arrested men",
        "arrested police men _NULL_",
    ):
        assert read(typed, lemmas=LEMMAS) == "arrest police man _NULL_"
    resolved = read("The mayor visited the school.", "Later he opened a library.", referents=True)
    assert resolved.endswith("opened mayor library _NULL_")


@pytest.mark.parametrize("typed", ["", "fire", "fire in forest", "the big red barn door"])
def test_what_holds_no_event_is_refused(typed):
    with pytest.raises(UserError, match="Cannot read"):
        read(typed)


def test_a_sentence_that_the_parser_misses_is_refused_and_not_read_in_pieces():
    with pytest.raises(UserError, match="Cannot read"):
        read("Ann Lee, a retired pilot, landed planes.")


def test_a_short_form_needs_no_parser(monkeypatch):
    def absent(name):
        raise english.NoParser("Reading English needs spaCy.")

    monkeypatch.setattr(english, "named_parser", absent)
    assert eventlm.load(RNNLM).read("police arrested man") == [Event("arrested", "police", "man")]
    assert read("storm hit coast, town flooded").startswith("hit storm coast _NULL_ <TUP>")
    with pytest.warns(UserWarning, match="no parser to check it"):
        assert read("lee director of museum") == "director lee museum of"


@pytest.mark.filterwarnings("ignore:not in the model's vocabulary")
@pytest.mark.parametrize("command", ["score", "generate", "predict", "latents"])
def test_each_command_shows_the_slots_that_it_read(cli, command):
    cli(command, RELEASED / "models" / "haqae", "The tired crews fought the huge fire.")
    assert "read: subject=crews verb=fought object=fire\n" in cli.captured.err


def test_a_score_for_unknown_words_is_marked(cli):
    known = json.loads(cli("score", RNNLM, "The police arrested a young man.", "--json"))
    assert known["events"] == [
        {"verb": "arrested", "subject": "police", "object": "man", "preposition": None}
    ]
    assert known["comparable"] and not known["unknown_words"]
    assert json.loads(cli("score", RNNLM, "zzqx qqq xxyy", "--json"))["comparable"] is False
    assert "not comparable" in cli("score", RNNLM, "zzqx qqq xxyy")
    with pytest.warns(UserWarning, match="not comparable"):
        eventlm.load(RNNLM).score("zzqx qqq xxyy")


def test_a_folder_reads_typed_events_and_cloze_items_as_it_was_trained(vocabulary, tmp_path):
    network = new_model("rnnlm", vocabulary)
    lemmas = Lemmas({"nabbed": "arrested", "arrested": "never_twice"}, {"cops": "police"})
    [first, second] = (tuple(events) for events in made_up_sequences(2, seed=3))
    first, second = (tuple(e._replace(verb="fought") for e in events) for events in (first, second))
    plain = task_scores(
        network, as_inc([Choice((Event("arrested", "police", NULL),), [first, second])])
    )
    network.conventions = Conventions(form=EventForm(lemmas=True), lemmas=lemmas)
    save_model(network, "rnnlm", tmp_path / "model")
    model = eventlm.load(tmp_path / "model")
    assert model.read(model.read("nabbed cops man _NULL_")) == [Event("arrested", "police", "man")]
    written = task_scores(
        model._network, as_inc([Choice((Event("nabbed", "cops", "<unk>"),), [first, second])])
    )
    np.testing.assert_allclose(written["inc"], plain["inc"])


@pytest.mark.parametrize("typed", ["Oil prices fell", "Share prices rose", "Interest rates rose"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_a_plural_before_a_past_is_its_subject(typed):
    _, subject, verb = typed.split()
    assert read(typed, keep_objectless=True) == f"{verb} {subject} _NULL_ _NULL_"


@pytest.mark.parametrize(
    "wrapped", ["{},", "**{}.**", "({})", "- {}", "`{}`", "_{}_", "[{}]:", "\x1b[31m{}\x1b[0m"]
)
@pytest.mark.parametrize("typed", ["police arrested man", "Police arrested a man"])
def test_what_an_event_is_pasted_with_is_no_part_of_it(wrapped, typed):
    assert read(wrapped.format(typed)) == "arrested police man _NULL_"


def test_bytes_that_are_not_utf8_get_a_message():
    with pytest.raises(UserError, match="not UTF-8"):
        read("caf\udce9 closed doors")
