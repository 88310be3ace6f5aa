"""Imports point one way, as the map in docs/extending.md says."""

import ast
import re
import sys
from graphlib import TopologicalSorter

import pytest
from support import ROOT, run

import eventlm
from eventlm.provenance import PACKAGE

FILES = {
    ".".join(file.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
    if file != PACKAGE / "__init__.py"
}


def imports_of(file):
    """Those inside functions, and those for type checking, too."""
    found = set()
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("eventlm"):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}".removeprefix("eventlm.")
                found.add(whole if whole in FILES else node.module.removeprefix("eventlm."))
    return found


IMPORTS = {name: imports_of(file) for name, file in FILES.items()}


def test_there_is_no_import_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(FILES)


def test_nothing_imports_from_a_row_above_its_own():
    table = (ROOT / "docs" / "extending.md").read_text().partition("## A map of the code")[2]
    rows = [re.findall(r"`(\w+)", cell) for cell in re.findall(r"(?m)^\| (`.*?) \|", table)]
    depth = {part: number for number, parts in enumerate(rows) for part in parts}
    upwards = [
        (name, other)
        for name, others in IMPORTS.items()
        for other in others
        if depth[other.partition(".")[0]] < depth[name.partition(".")[0]]
    ]
    assert not upwards


def test_the_function_extract_shadows_no_module():
    assert callable(eventlm.extract) and not set(eventlm.__all__) & set(FILES)


@pytest.mark.slow
def test_training_and_evaluation_import_neither_spacy_nor_dvc():
    code = "import sys, eventlm.stages.train, eventlm.stages.evaluate; print(*sys.modules)"
    assert not {"spacy", "dvc"} & set(run(ROOT, sys.executable, "-c", code).stdout.split())


def test_a_plugin_without_a_model_does_not_import_torch():
    code = "import sys; from eventlm.extend import perturbation, task; print(*sys.modules)"
    assert "torch" not in run(ROOT, sys.executable, "-c", code).stdout.split()
