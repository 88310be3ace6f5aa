"""A script in words: each step's phrase, the roles that run through them, and the quotes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from eventlm.scripts.association import predicate_of
from eventlm.scripts.relations import Relations
from eventlm.scripts.store import Row, Store

QUOTES, FILLERS = 5, 4
USUAL_WORD = 0.1  # the share of a step's stories in which a word must be, to stand in its phrase
TRANSITIVE = 1 / 3  # the share of a verb's subjects and objects that are objects
_PLURAL = re.compile("people|police|children|(wo)?men|.*[^isu]s")


class Step(NamedTuple):
    slots: list[str]  # its own, then its paraphrases
    links: list[Row]


class Frame(NamedTuple):
    """The usual way that a step is put."""

    verb: str
    is_subject: bool  # the protagonist is
    preposition: str | None
    others: list[str]  # what the other participant is, commonest first


def frame_of(relations: Relations, step: Step, prefer: Collection[str] = ()) -> Frame:
    """`prefer` has the forms of the other participant that a seed names."""
    links = [link for link in step.links if link["slot"] == step.slots[0]]

    def shape(link: Row) -> tuple:
        return link["is_subject"], link["passive"], link["preposition"]

    # By stories, or one much-told story would supply the words.
    told = dict.fromkeys((link["story"], shape(link), link["other"]) for link in links)
    pairs = Counter((own, other) for _, own, other in told if other)
    frequent = [key for key, n in pairs.most_common(1) if n >= max(2, USUAL_WORD * len(told))]
    preferred = [key for key, _ in pairs.most_common() if key[1] in prefer]
    usual, other = (preferred or frequent or [(commonest(map(shape, links))[0], "")])[0]
    alike = [link for link in links if shape(link) == usual]
    verb = commonest(link["verb"] for link in alike)[0]
    predicate = predicate_of(step.slots[0])
    particle = predicate.partition(" ")[2]
    others = [
        other,
        *(
            word
            for (own, word), n in pairs.most_common()
            if own == usual and word != other and n > 1
        ),
    ]
    is_subject, passive, preposition = usual
    verb = " ".join(filter(None, ("was" if passive else "", verb, particle)))
    is_bare = is_subject and not (other or passive or preposition)
    if is_bare and relations.object_share(predicate) >= TRANSITIVE:
        verb += " ..."  # or "man shot" would read as a headline's passive
    return Frame(verb, is_subject, preposition, others[:FILLERS] if other else [])


def commonest(values: Iterable[Any]) -> list[Any]:
    return [value for value, _ in Counter(values).most_common()]


def roles_of(protagonist: list[str], frames: Sequence[Frame], nouns: Collection[str]) -> list[Row]:
    """The protagonist, then each other participant that is the seed's or in several steps."""
    roles = [{"name": protagonist[0], "fillers": protagonist[:FILLERS]}]
    leading = Counter(frame.others[0] for frame in frames if frame.others)
    for name, steps in leading.items():
        if (
            name in nouns
            and name != protagonist[0]
            and (steps > 1 or frames[0].others[:1] == [name])
        ):
            fillers = (word for f in frames if f.others[:1] == [name] for word in f.others)
            roles.append({"name": name, "fillers": commonest(fillers)[:FILLERS]})
    return roles


def parts_of(frame: Frame, roles: Sequence[Row]) -> list[Row]:
    own = {"text": roles[0]["name"], "role": 0}
    other = {"text": frame.others[0], "role": _role_of(frame, roles)} if frame.others else None
    has_object = other or not frame.is_subject
    verb: Row = {
        "text": " ".join(filter(None, (frame.verb, frame.preposition if has_object else None))),
        "role": None,
    }
    subject, obj = (
        (own, other) if frame.is_subject else (other or {"text": "someone", "role": None}, own)
    )
    if _PLURAL.fullmatch(str(subject["text"])) and frame.verb.startswith("was "):
        verb["text"] = verb["text"].replace("was", "were", 1)
    return [subject, verb, *filter(None, [obj])]


def evidence_of(
    store: Store, steps: Sequence[Step], frames: Sequence[Frame], roles: Sequence[Row]
) -> list[list[Row]]:
    """For each step, sentences from different stories, the likest to its phrase first."""
    chosen = []
    for step, frame in zip(steps, frames, strict=True):
        ranked = sorted(
            step.links,
            key=lambda link: (
                link["slot"] != step.slots[0],
                link["other"] not in frame.others,
                link["filler"] not in roles[0]["fillers"],
            ),
        )
        by_story: dict[int, Row] = {}
        quoted: set[int] = set()
        for link in ranked:
            if link["document_number"] not in quoted:
                by_story.setdefault(link["story"], link)
                quoted.add(link["document_number"])
        chosen.append(list(by_story.values())[:QUOTES])
    quotes = {
        r["quote"]: r
        for r in store.lookup("quotes", "quote", [k["quote"] for own in chosen for k in own])
    }
    return [
        [
            _quoted(
                quotes[k["quote"]], _role_of(frame, roles) if k["other"] in frame.others else None
            )
            for k in links
        ]
        for links, frame in zip(chosen, frames, strict=True)
    ]


def _role_of(frame: Frame, roles: Sequence[Row]) -> int | None:
    return next(
        (n for n, role in enumerate(roles) if n and [role["name"]] == frame.others[:1]), None
    )


def _quoted(row: Row, other_role: int | None) -> Row:
    spans = {
        (row[f"{word}_start"], row[f"{word}_end"]): role
        for word, role in (("other", other_role), ("verb", None), ("own", 0))
        if row[f"{word}_start"] is not None and (word != "other" or role is not None)
    }
    marks = [
        {"start": start, "end": end, "role": spans[start, end]} for start, end in sorted(spans)
    ]
    return {key: row[key] for key in ("document", "sentence", "text")} | {"marks": marks}
