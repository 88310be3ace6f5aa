"""What `eventlm refresh` keeps of a user's dvc.yaml."""

import json
import re

import pytest
from support import ROOT

from eventlm.errors import UserError
from eventlm.project.pipeline_file import merged_pipeline
from eventlm.settings import read_yaml

SHIPPED = (ROOT / "dvc.yaml").read_text()
MINE = """  # Why I count.
  count:  # beside the name
    # Inside.
    cmd: wc data/statistics/*.json > 'count.txt'  # beside the command
    deps: [data/statistics]
    outs:
      - count.txt: {cache: false}  # last
"""


def merged(text):
    result, _ = merged_pipeline(text)
    assert merged_pipeline(result) == (result, [])
    return result


def parsed(text):
    return read_yaml(ROOT, text)


def test_an_unedited_file_stays_as_it_is():
    assert merged(SHIPPED) == merged("") == SHIPPED


@pytest.mark.parametrize("before", ["  check:\n", "  segment:\n", r"\Z"])
def test_a_users_stage_keeps_every_comment_wherever_it_stands(before):
    result = merged(re.sub(before, lambda found: f"\n{MINE}\n{found[0]}", SHIPPED, count=1))
    assert result == f"{SHIPPED}\n{MINE}"


def test_sections_entries_and_stray_comments_are_kept():
    mine = "\n# Figures.\nplots:\n  - a.csv  # mine\n\n# Models.\nartifacts:\n  a: {path: a}\n"
    edited = SHIPPED.replace("vars:\n", "vars:\n  # Mine.\n  - year: 2016\n") + mine
    edited = edited.replace("  segment:\n", "  # old:\n  #   cmd: ls\n  segment:  # slow\n")
    result = merged(edited)
    assert set(re.findall("#.*", result)) == set(re.findall("#.*", edited))
    assert {"year": 2016} in parsed(result)["vars"]
    assert parsed(result) | {"vars": 0} == parsed(edited) | {"vars": 0}


@pytest.mark.parametrize("saved", [str, lambda text: json.dumps(parsed(text))])
def test_options_on_our_stages_and_outputs_are_kept(saved):
    edited = SHIPPED.replace("  ingest:\n", f"{MINE}  ingest:\n    frozen: true\n")
    edited = edited.replace("- data/skipped.txt", "- data/skipped.txt: {push: false}")
    edited = edited.replace("outs: [data/scripts]", "outs: [{data/scripts: {remote: private}}]")
    assert parsed(merged(saved(edited))) == parsed(edited)


def test_a_stage_of_the_users_with_one_of_our_names_is_refused():
    with pytest.raises(UserError, match='now has a stage "scripts"'):
        merged_pipeline("stages: {scripts: {cmd: ls}}")
