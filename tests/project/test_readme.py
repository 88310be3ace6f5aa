import re
import shlex
import shutil

import pytest
from in_process import dvc
from support import ROOT, run


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_the_commands_for_your_own_text_work(project, cli):
    """The project is made already, with the tiny preset, and the stories are its own news."""
    section = (ROOT / "README.md").read_text().partition("## From your own text")[2]
    lines = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1].splitlines()
    (project / "corpora" / "stories").mkdir(parents=True)
    shutil.copy(project / "news.jsonl", project / "corpora" / "stories")
    printed = ""
    for command in (each for line in lines[2:] if line for each in line.split(" && ")):
        program, *arguments = shlex.split(command, comments=True)
        if program == "eventlm":
            printed = cli(*arguments)
        elif program == "dvc":
            dvc(project, *arguments)
        else:
            run(project, program, *arguments)
    assert "haqae" in printed and (project / "reports" / "current" / "report.html").is_file()
    assert (project / "first.xlsx").is_file()
    assert not run(project, "git", "ls-files", "first.xlsx", "corpora").stdout
