"""Resolved pronouns against the coreference chains of OntoGUM (Zhu et al. 2021)."""

import re
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import typer

from benchmarks.extracted import extract, scores
from benchmarks.measure import show

THIRD_PERSON = frozenset("he she it they him her them".split())
NAMES_NOTHING = THIRD_PERSON | frozenset(
    """, . 's a an and herself hers himself his i its itself me my of our that the their theirs
    themselves these this those us we which who you your""".split()
)


class Text(NamedTuple):
    sentences: list[str]
    answers: dict[tuple[int, str], set[str]]  # by sentence and pronoun: the words of its chains


def main(folder: Path) -> None:
    """FOLDER holds .conll files."""
    texts = [_read(file) for file in sorted(folder.glob("*.conll"))]
    corpus = "\n\n".join("\n".join(text.sentences) for text in texts)
    rows = extract(corpus, "ontogum.txt", "--format", "sentences", "--all")
    count: Counter[str] = Counter()
    for text, (_, mentions) in zip(texts, groupby(rows, lambda row: row["document"]), strict=True):
        last_subject = None
        for mention in mentions:
            for role in ("subject", "object"):
                if right := text.answers.pop((mention["sentence"], mention[role]), None):
                    answer = mention[f"{role}_referent"]
                    count.update(cases=1, answered=bool(answer), right=answer in right)
                    count.update(guessed=last_subject in right)
            if mention["subject"] not in NAMES_NOTHING:
                last_subject = mention["subject"]
    cases = count["cases"]
    table = [
        ["eventlm", *scores(count["right"], count["answered"], cases)],
        ["the last subject", *scores(count["guessed"], cases, cases)],
    ]
    show(f"{cases} pronouns", ("resolver", "precision", "recall", "F1"), table)


def _read(file: Path) -> Text:
    """A word belongs to the chain of the innermost mention that holds it."""
    lines = file.read_text(encoding="utf-8").splitlines()
    tokens = [line.split("\t")[1:] for line in lines if line.strip() and line[0] != "#"]
    sentences: list[list[str]] = [[]]
    words_of, pronouns, open_chains = defaultdict(set), [], []
    for word, marks in tokens:
        open_chains += re.findall(r"(?<=\()\d+", marks)
        if word.lower() in THIRD_PERSON:
            key = len(sentences) - 1, word.lower()
            pronouns += [(key, chain) for chain in re.findall(r"(?<=\()\d+(?=\))", marks)]
        elif open_chains and word.lower() not in NAMES_NOTHING:
            words_of[open_chains[-1]].add(word.lower())
        for closed in re.findall(r"\d+(?=\))", marks):
            del open_chains[max(i for i, chain in enumerate(open_chains) if chain == closed)]
        sentences[-1].append(word)
        if word in (".", "?", "!"):
            sentences.append([])
    answers = defaultdict(set)
    for key, chain in pronouns:
        answers[key] |= words_of[chain]
    return Text([" ".join(words) for words in sentences if words], answers)


if __name__ == "__main__":
    typer.run(main)
