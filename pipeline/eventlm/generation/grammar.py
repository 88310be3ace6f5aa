"""Which tokens may come next, so that whatever a model generates is a well-formed event."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from copy import copy
from typing import NamedTuple, Self

import torch

from eventlm.events import MASK, NULL, PREPOSITIONS, SEPARATOR, UNKNOWN
from eventlm.models.base.event_model import EventModel

Spelling = tuple[int, ...]
VERB, SUBJECT, OBJECT = range(3)


class Draft(NamedTuple):
    words: tuple[str, ...] = ()  # finished, separators included
    partial: Spelling = ()  # the tokens so far of the word after them


class _Slot:
    """The words of one slot, as a tree of their spellings. Word-level models' trees are flat."""

    def __init__(self, spell: Callable[[str], Spelling], words: Iterable[str]) -> None:
        self.spell = spell
        self.word_of = {spell(word): word for word in words}
        self.below: dict[Spelling, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        for spelling, word in self.word_of.items():
            for length, token in enumerate(spelling):
                self.below[spelling[:length]][token].add(word)
        self.first_tokens = torch.zeros(max(self.below[()], default=0) + 1, dtype=torch.bool)
        self.first_tokens[list(self.below[()])] = True

    def allow(self, mask: torch.Tensor, partial: Spelling, banned: Collection[str]) -> None:
        """Mark the tokens after `partial` that lead to some word that is not banned."""
        branches = self.below.get(partial, {})
        if partial:
            mask[list(branches)] = True
        else:
            mask[: len(self.first_tokens)] |= self.first_tokens
        for word in banned:
            for token in self.spell(word)[len(partial) : len(partial) + 1]:
                if token in branches and all(each in banned for each in branches[token]):
                    mask[token] = False


class Grammar:
    """Each slot takes only words that filled it in training, and never `<unk>` or `<mask>`.

    Words `borrowed` from a seed may be subjects and objects.
    """

    def __init__(self, model: EventModel, borrowed: Mapping[str, int]) -> None:
        def spell(word: str) -> Spelling:
            return (borrowed[word],) if word in borrowed else model.spell(word)

        words, counts = model.vocabulary.words, model.vocabulary.counts
        special = {UNKNOWN, MASK, NULL, SEPARATOR}
        seen = [
            [words[i] for i in counts[:, slot].nonzero()[0] if words[i] not in special]
            for slot in (VERB, SUBJECT, OBJECT)
        ]
        for slot in (SUBJECT, OBJECT):
            seen[slot] += borrowed
        if counts[model.vocabulary.ids[NULL], OBJECT]:
            seen[OBJECT].append(NULL)
        self.slots = [_Slot(spell, each) for each in (*seen, (NULL, *PREPOSITIONS), [SEPARATOR])]

    @property
    def verbs(self) -> list[str]:
        return list(self.slots[VERB].word_of.values())

    def with_verbs(self, verbs: Iterable[str]) -> Self:
        narrowed = copy(self)
        narrowed.slots = [_Slot(self.slots[VERB].spell, verbs), *self.slots[SUBJECT:]]
        return narrowed

    def allow(self, mask: torch.Tensor, draft: Draft, used_verbs: Collection[str]) -> None:
        banned = _banned(draft, used_verbs)
        self._slot(draft).allow(mask, draft.partial, banned)
        # A subword model ends a word by starting the next one.
        word = self._slot(draft).word_of.get(draft.partial)
        if word is not None and word not in banned:
            self.allow(mask, Draft((*draft.words, word)), used_verbs)

    def extend(self, draft: Draft, token: int) -> Draft:
        slot = self._slot(draft)
        if token not in slot.below.get(draft.partial, ()):
            return self.extend(Draft((*draft.words, slot.word_of[draft.partial])), token)
        spelling = (*draft.partial, token)
        if spelling in slot.below:
            return Draft(draft.words, spelling)
        return Draft((*draft.words, slot.word_of[spelling]))

    def _slot(self, draft: Draft) -> _Slot:
        return self.slots[len(draft.words) % len(self.slots)]


def _banned(draft: Draft, used_verbs: Collection[str]) -> Collection[str]:
    """No predicate twice, and no word twice in an event (after Weber et al., section 5.4)."""
    slot = len(draft.words) % 5
    if slot == VERB:
        return {*used_verbs, *draft.words[VERB::5]}
    if slot == OBJECT + 1 and draft.words[-1] == NULL:
        return PREPOSITIONS  # with no object, there is nothing for one to govern
    return draft.words[-slot:] if slot in (SUBJECT, OBJECT) else ()
