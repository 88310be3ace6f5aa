"""Script files, as a user saves, edits and mistypes them."""

import json

import pytest

from eventlm.errors import UserError

ABOUT = "about: [farmer delivered engine]\n"


@pytest.fixture
def edited(scripts, tmp_path):
    def around(text, **asked):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.yaml"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return scripts.around(file, **asked)

    return around


def counts(script):
    return {step["name"]: step["documents"] for step in script["steps"]}


@pytest.mark.parametrize("seed", ["farmer delivered engine", "police arrested man"])
def test_a_saved_script_gives_the_same_counts_and_order(scripts, cli, tmp_path, seed):
    before = json.loads(cli("scripts", seed, "--json", "--save", file := tmp_path / "a.yaml"))
    after = json.loads(cli("scripts", file, "--json"))
    assert counts(after) == counts(before) and after["title"] == seed and not after["note"]
    assert len(after["order"]) == len(before["order"])
    assert "may hold your edits" in cli("scripts", seed, "--save", file, fails=True)


def test_a_saved_script_has_no_name_and_no_sentence(scripts, tmp_path):
    script = scripts.around("someone juggled knives")
    assert "Hexley" in script["steps"][0]["phrase"]
    scripts.save(script, file := tmp_path / "a.yaml")
    text = file.read_text().lower()
    assert "juggled knives" in text and "hexley" not in text and "the plane" not in text
    assert counts(scripts.around(file)) == counts(script)


def test_steps_are_merged_renamed_dropped_and_added(edited):
    script = edited(f"""{ABOUT}steps:
  Made good: {{examples: [mechanic repaired engine, mechanic mended engine]}}
  checked: [owner polished engine, clerk weighed engine]
  left: The dealer shipped the engine.
  erupted:
    examples:
      - volcano erupted
""")
    assert counts(script) == {"Made good": 24, "checked": 24, "left": 24, "erupted": 0}
    assert script["steps"][1]["mentions"] == 48
    assert [(edge["before"], edge["after"]) for edge in script["order"]] == [(0, 1), (1, 2)]
    assert script["note"] == 'No mention is like "volcano erupted" (line 8).'


def test_not_keeps_a_wrong_match_out(edited):
    text = f"{ABOUT}steps:\n  repaired:\n    examples: [mechanic repaired engine]\n"
    [loose], [strict] = (
        edited(text + end)["steps"] for end in ("", "    not: mechanic mended engine")
    )
    assert (loose["documents"], loose["paraphrases"]) == (24, ["mend"])
    assert (strict["documents"], strict["paraphrases"]) == (17, [])


def test_stars_pick_one_of_several_events(edited):
    script = edited(f"""{ABOUT}steps:
  one: ["The dealer *shipped* the engine after the farmer delivered it."]
  other: ["Before the dealer shipped it, the farmer *delivered* the engine."]
""")
    assert {s["name"]: s["lemma"] for s in script["steps"]} == {"one": "ship", "other": "deliver"}


def test_a_file_with_no_about_counts_in_every_document_of_any_corpus(scripts, edited):
    script = edited("steps:\n  erupted: [volcano erupted]")
    assert (script["situation_documents"], counts(script)) == (scripts.size(), {"erupted": 3})


def test_a_file_about_what_the_corpus_lacks_says_so(edited):
    script = edited(
        "about: bakers kneaded dough\nsteps:\n  baked: [baker baked bread]", variants=True
    )
    assert counts(script) == {"baked": 0} and "No document" in script["note"]


def test_an_edit_shows_at_once(scripts, tmp_path):
    for name in ("one", "other"):
        (tmp_path / "a.yaml").write_text(f"{ABOUT}steps:\n  {name}: [dealer shipped engine]")
        assert counts(scripts.around(tmp_path / "a.yaml")) == {name: 24}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("title: x", "line 1: Add `steps`"),
        ("title: x\nsteps:", "line 2: Expected lines such as"),
        ("- man died", "line 1: Expected lines such as `steps:`"),
        ("title: x\nstep:\n  a: [man died]", 'line 2: "step" is unknown here. Write steps'),
        ("steps:\n  a:\n    example: [man died]", "line 3: .* Write examples"),
        ("steps:\n  a: [man died]\nb: [man fell]", "line 3: .* or indent it"),
        ("steps:\n  a: [man died]\n  a: [man fell]", 'line 3: "a" is there twice'),
        ("steps:\n  a: [man died]\n  '': [man fell]", "line 3: .* needs a name"),
        ("steps:\n  a:\n  b: [man fell]", 'line 2: Give "a" some `examples`'),
        ("steps:\n  a:\n    examples: [man died]\n  not: [man fell]", "line 4: Indent `not`"),
        ("steps:\n\ta: [man died]", "line 2: .* Indent with spaces"),
        ("steps:\n  a: [man died\n  b: [man fell]", "line [23]: .* bracket"),
        ("steps:\n  a: [*died* at once]", "line 2: .* double quotes"),
        ("steps:\n  a:\n    - result: man died", "line 3: Expected plain text"),
        ("steps:\n  a:\n    - man died\n    - the hospital", "line 4: .* gives no event"),
        ("steps:\n  a:\n    - man did not die", "line 3: .* is negated"),
        ("title: x\nversion: 2\nsteps:\n  a: [man died]", "line 2: .* Upgrade"),
        ("version: 2\nroles: {}", "line 1: .* Upgrade"),
        (b"steps:\n  caf\xe9: [man died]", "not UTF-8"),
        ("steps: &all\n  a: *all", "line [12]: "),
    ],
)
def test_a_mistake_gets_its_line_and_what_to_do(edited, text, message):
    with pytest.raises(UserError, match=rf"0\.yaml.*{message}"):
        edited(text)


def test_no_tag_runs_code(edited, tmp_path):
    with pytest.raises(UserError, match="line 1: Expected plain text"):
        edited(f"title: !!python/object/apply:os.mkdir ['{tmp_path}/made']\nsteps: {{a: man died}}")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_pasted_with_no_break_spaces_is_read_in_any_marked_encoding(edited, encoding):
    text = f"{ABOUT}steps:\n  left:\n    examples: [dealer shipped engine]\n"
    assert counts(edited(text.replace(" ", "\xa0").encode(encoding))) == {"left": 24}
