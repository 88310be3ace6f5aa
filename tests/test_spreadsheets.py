import csv
import io

import pandas as pd

from eventlm.spreadsheets import guarded_csv


def test_no_cell_starts_a_formula():
    written = guarded_csv(pd.DataFrame({"=a": ["x\r=1", "x\n=1", " @b"]}))
    rows = list(csv.reader(io.StringIO(written, newline="")))
    assert rows == [["'=a"], ["x\r=1"], ["x\n=1"], ["' @b"]]
