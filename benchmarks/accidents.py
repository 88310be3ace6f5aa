"""OSHA's construction accidents, with the cause that OSHA coded for most of them."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelled import ids_of, indexed

# Each seed has the cause, as a regular expression, that its documents should have.
SCORED = {
    "employee fell from ladder": "ladder",
    "employee fell from roof": "roof",
    "employee fell from scaffold": "scaffold",
    "trench collapsed": "Trench",
    "something exploded": "explosion",
}
FITTED = {
    "employee was electrocuted": "Electr",
    "employee fell through opening": "opening",
    "employee fell from bucket": "bucket",
    "employee was run over": "Crushed",
    "building collapsed": "Collapse of structure",
    "employee inhaled fumes": "Asphyxiation",
    "hand was caught in machine": "Caught",
    "employee suffered heat stroke": "Heat",
    "employee drowned": "Drown",
}
INDEFINITE = ["", "[]", "Other", "Fall"]


class Accidents:
    def __init__(self, folder: Path) -> None:
        reports = pd.read_excel(folder / "osha" / "reports.xlsx", dtype=str).fillna("")
        reports = reports.drop_duplicates("id").set_index("id")
        self.texts = reports.Summary2
        self.store = indexed("osha", self.texts.to_dict())
        self.causes = reports.cause.str.strip()[ids_of(self.store)]
        self.is_coded = ~self.causes.isin(INDEFINITE).to_numpy()

    def with_cause(self, pattern: str) -> np.ndarray:
        return self.causes.str.contains(pattern).to_numpy(bool)
