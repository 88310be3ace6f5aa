"""Scripts in Python: still a dict and a list, which print short and draw themselves in Jupyter."""

from base64 import b64encode
from typing import Any

import pandas as pd

from eventlm.scripts.show.display import documents, outline, percent, step_numbers


class ShownScript(dict[str, Any]):
    def __repr__(self) -> str:
        size = f"{documents(self['situation_documents'])}, {len(self['steps'])} steps"
        return f"<script {self['title']!r}: {size}. Its keys: {', '.join(self)}>"

    def _repr_html_(self) -> str:
        from eventlm.scripts.show.drawing import svg_of

        rows = [
            (number, step["name"], step["phrase"], step["documents"])
            for number, step in zip(step_numbers(self), self["steps"], strict=True)
        ]
        table = pd.DataFrame(rows, columns=["", "name", "phrase", "documents"])
        table["share"] = [percent(count, self["situation_documents"]) for count in table.documents]
        figure = b64encode(svg_of(self).encode()).decode()
        return f'<img alt="The script" src="data:image/svg+xml;base64,{figure}">{_html(table)}'


class Kinds(list[dict[str, Any]]):
    def _repr_html_(self) -> str:
        rows = [
            (n, kind["title"], kind["situation_documents"], outline(kind), kind["id"])
            for n, kind in enumerate(self, 1)
        ]
        return _html(pd.DataFrame(rows, columns=["", "kind", "documents", "main steps", "id"]))


def _html(table: pd.DataFrame) -> str:
    """The classes keep Jupyter from reading the text between two dollar signs as a formula."""
    return table.to_html(index=False, border=0, classes="tex2jax_ignore mathjax_ignore")
