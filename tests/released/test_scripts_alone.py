"""A scripts folder that was copied out of an earlier release's project."""

import json
import shutil

import pytest
from support import RELEASED

import eventlm


def copied(release, tmp_path):
    shutil.unpack_archive(RELEASED.with_name(f"{release}.zip"), project := tmp_path / "project")
    answers = json.loads((project / "answers.json").read_text())
    [answer] = [json.loads(a) for q, a in answers.items() if q.startswith("scripts")]
    return shutil.copytree(project / "data/scripts", tmp_path / "copy" / "scripts"), answer


@pytest.mark.slow
def test_it_opens_with_no_tables_beside_it_and_its_ids_still_work(tmp_path):
    folder, then = copied("89f91d4", tmp_path)
    scripts = eventlm.open_scripts(folder)
    now = scripts.around(then["id"], quotes="all")
    assert (now["id"], now["documents"], scripts.size()) == (then["id"], 20, 60)
    assert now["order"]
    steps = {step["lemma"]: step for step in now["steps"]}
    for step in then["steps"]:
        quotes = {(q["document"], q["sentence"]): q for q in steps[step["lemma"]]["evidence"]}
        assert steps[step["lemma"]]["documents"] == step["documents"]
        for quote in step["evidence"]:
            same = quotes[quote["document"], quote["sentence"]]
            assert (same["text"], same["metadata"]) == (quote["text"], quote["metadata"])


def test_one_that_holds_too_little_names_the_tables(tmp_path):
    with pytest.raises(eventlm.UserError, match=r"mentions\.parquet"):
        eventlm.open_scripts(copied("6f71d66", tmp_path)[0])
