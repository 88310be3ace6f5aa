"""DVC and its stages in the tests' own process, since starting them takes longer than their work.

Where a process is the point, as for plugins, signals and imports, use `support.run`.
"""

import io
import json
import logging
import os
import re
import shlex
import sys
import warnings
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from subprocess import CompletedProcess
from unittest import mock

from dvc.cli import main
from dvc.stage import run as stage_runner
from dvc.stage.exceptions import StageCmdFailedError
from dvc.utils import serialize
from dvc.utils.serialize import _yaml
from support import forget_plugins

from eventlm.stages import launcher

_in_a_shell, _dvcs_parser, _dvcs_dumper = stage_runner._run, _yaml.parse_yaml, _yaml._dump
_parsed = {}


def dvc(folder, *arguments, fails=False, **environment):
    """As `run(folder, "dvc", ...)`."""
    out, err = io.StringIO(), io.StringIO()
    with (
        chdir(folder),
        mock.patch.dict(os.environ, environment),
        mock.patch.object(stage_runner, "_run", _run_stage),
        mock.patch.object(_yaml, "parse_yaml", _parse_yaml),
        mock.patch.object(serialize, "parse_yaml", _parse_yaml),
        mock.patch.object(_yaml, "_dump", _dump_yaml),
        _printing_to(out, err),
    ):
        status = main(list(map(str, arguments)))
    assert bool(status) == fails, out.getvalue() + err.getvalue()
    assert "unexpected error" not in err.getvalue(), err.getvalue()
    return CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def reran(project, *command):
    """All but `check`, which always runs."""
    return set(re.findall(r"Running stage '(.+)'", dvc(project, *command).stdout)) - {"check"}


def _run_stage(executable, command, **options):
    if not re.fullmatch(r"python pipeline [^>|&;]*", command):
        return _in_a_shell(executable, command, **options)
    forget_plugins()
    with (
        chdir(options["cwd"]),
        mock.patch.dict(os.environ, options["env"]),
        mock.patch.object(launcher, "exit_with_parent"),
        warnings.catch_warnings(),
    ):
        try:
            return launcher.main(shlex.split(command)[2:], os.getppid())
        except SystemExit as ending:
            print(ending.code, file=sys.stderr)
            raise StageCmdFailedError(command, 1) from None
        except Exception as error:  # DVC would catch it, and drop the traceback
            raise _Crash from error
        finally:
            forget_plugins()


def _parse_yaml(text, path, typ="safe"):
    """DVC parses the same three files again for every stage, which is most of its time."""
    if typ != "safe" and not str(path).endswith("dvc.lock"):  # it has comments to keep
        return _dvcs_parser(text, path, typ)
    if text not in _parsed:
        _parsed[text] = _dvcs_parser(text, path)
    return deepcopy(_parsed[text])


def _dump_yaml(data, stream):
    """Nor need it parse the lock that it has just written."""
    _dvcs_dumper(data, text := io.StringIO())
    stream.write(text.getvalue())
    if "schema" in data and "stages" in data:
        _parsed[text.getvalue()] = json.loads(json.dumps(data))


class _Crash(BaseException):
    pass


@contextmanager
def _printing_to(out, err):
    """DVC's log handlers hold the streams of the moment when it was imported."""
    log, errors = logging.StreamHandler(out), logging.StreamHandler(err)
    log.addFilter(lambda record: record.levelno < logging.WARNING)
    errors.setLevel(logging.WARNING)
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        mock.patch.object(logging.getLogger("dvc"), "handlers", [log, errors]),
    ):
        yield
