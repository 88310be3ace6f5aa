"""The mentions that pass the papers' filters, as the table of events."""

import json
from typing import Any

from eventlm.files import write_json
from eventlm.prepare.filters import write_events
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    return {}


def run(params: Params) -> None:
    ingested = json.loads((paths.DATA / paths.COUNTS).read_bytes())
    counted = write_events(paths.DATA / paths.MENTIONS, paths.EVENTS, ingested)
    write_json(paths.STATISTICS / "data.json", counted)
