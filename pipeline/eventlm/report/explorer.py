"""The script explorer: one offline HTML page."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from eventlm.files import write_text
from eventlm.lexicon.inflections import forms_of
from eventlm.scripts.show.drawing import Script, svg_of
from eventlm.scripts.show.typesetting import ROLE_COLOURS


def write_explorer(path: Path, scripts: list[Script], about: str) -> None:
    """`about` is one plain sentence on the corpus."""
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    # A script saved from the page keeps its keys in the order they came in.
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    data = {
        "about": about,
        "scripts": scripts,
        "figures": [svg_of(script) for script in scripts],
        "forms": [_forms(script) for script in scripts],
        "colours": ROLE_COLOURS,
    }
    write_text(path, templates.get_template("explorer.html").render(data=data))


def _forms(script: Script) -> str:
    """The irregular forms of its words, which the page's search cannot derive: "sang", "men"."""
    steps = ([step["phrase"], step["lemma"], *step["paraphrases"]] for step in script["steps"])
    texts = [script["title"], *(text for own in steps for text in own)]
    words = " ".join(
        [*texts, *(word for role in script["roles"] for word in role["fillers"])]
    ).split()
    return " ".join(sorted({form for word in words for form in forms_of(word.lower())}))
