"""Where a removed document's text stays, and the manual's way to purge it."""

import re
import shlex
from contextlib import chdir
from pathlib import Path

import pyarrow.parquet as pq
from in_process import dvc
from support import ROOT, run, set_params, stages_here

SECRET = '{"id": "s", "text": "The zorblax poisoned the mayor. The zorblax fled the city."}\n'


def holding(project, word="zorblax"):
    def content(file):
        stored = file.read_bytes()
        return str(pq.read_table(file).to_pydict()).encode() if stored[:4] == b"PAR1" else stored

    files = (file for file in project.rglob("*") if file.is_file())
    return {file.relative_to(project).parts[0] for file in files if word.encode() in content(file)}


def test_the_manuals_commands_purge_a_document(project):
    set_params(project, {"models": []})
    corpus = (project / "news.jsonl").read_text()
    (project / "news.jsonl").write_text(corpus + SECRET)
    dvc(project, "exp", "run")
    assert holding(project) == {"news.jsonl", "data", ".dvc"}

    (project / "news.jsonl").write_text(corpus)
    page = (ROOT / "docs" / "scale.md").read_text().partition("## Where your text is kept")[2]
    for line in re.search(r"```sh\n(.*?)\n```", page, re.DOTALL)[1].splitlines():
        program, *arguments = shlex.split(line, comments=True)
        dvc(project, *arguments) if program == "dvc" else run(project, program, *arguments)
    assert not holding(project)
    assert not dvc(project, "exp", "list", "--all-commits").stdout


def test_what_a_killed_run_left_is_removed(project):
    left = "data/.sentences.parquet.partial data/.scripts.partial/a .checkpoints/census-1/a"
    with chdir(project):
        for file in map(Path, left.split()):
            file.parent.mkdir(exist_ok=True)
            file.write_text(SECRET)
        stages_here("check")
    assert not holding(project)
