"""The schemas that a report shows: what `eventlm generate` gives for each model by default."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from eventlm.api import Events, load
from eventlm.errors import UserError
from eventlm.evaluation.schemas import SCHEMA_EVENTS, schema_text
from eventlm.generation.search import TooFewWords
from eventlm.generation.typical import typical_seeds
from eventlm.project import paths
from eventlm.project.lock import RecordedRun, recorded_run
from eventlm.project.params import Params
from eventlm.project.scripts import open_scripts
from eventlm.report.runs import Run
from eventlm.scripts.corpus import Scripts


class Examples:
    """Seeds and scripts for the runs that were made from the same corpus as `first`."""

    def __init__(self, first: RecordedRun, params: Params) -> None:
        """`params` are today's, since no stage reads the seeds."""
        self._device, self._corpus = params.runtime.device, _corpus_of(first)
        self._seeds: Mapping[str, Events] = {text: text for text in params.evaluate.seeds}
        if not self._seeds:
            with first.on_disk(paths.SEQUENCES) as folder:
                self._seeds = {str(e): e for e in typical_seeds(folder / paths.split("train").name)}
        self._scripts: Scripts | None = None
        with recorded_run() as workspace, suppress(UserError):  # a project need not have scripts
            self._scripts = open_scripts() if _corpus_of(workspace) == self._corpus else None

    def added_to(self, result: Run, run: RecordedRun, name: str, beam: int | None) -> Run:
        if not beam:
            return result
        with run.on_disk(paths.MODELS / name) as folder:
            model = load(folder, device=self._device)
        scripts, schemas = self._scripts if _corpus_of(run) == self._corpus else None, {}
        for text, seed in self._seeds.items():
            # A model with too few verbs has no schema, and a seed may have words that it lacks.
            with suppress(TooFewWords), warnings.catch_warnings(action="ignore"):
                events = model.generate(seed, SCHEMA_EVENTS, beam=beam, scripts=scripts)
                schemas[text] = schema_text(events)
        return replace(result, schemas=schemas, decoding="attested" if scripts else "readable")


def _corpus_of(run: RecordedRun) -> object:
    return run.stages.get("ingest", {}).get("outs")
