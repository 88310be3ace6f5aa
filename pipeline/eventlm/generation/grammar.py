"""Which tokens may come next, so that whatever a model generates is a well-formed event."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from copy import copy
from typing import NamedTuple, Self

import torch

from eventlm.events import (
    MASK,
    NULL,
    OBJECT,
    PREPOSITION,
    PREPOSITIONS,
    SEPARATOR,
    SUBJECT,
    UNKNOWN,
    VERB,
    Event,
)
from eventlm.lexicon.inflections import listed_words
from eventlm.models.base.event_model import EventModel

Spelling = tuple[int, ...]
END = 4  # the separator's slot


class Draft(NamedTuple):
    words: tuple[str, ...] = ()  # finished, in the model's order, separators included
    partial: Spelling = ()  # the tokens so far of the word after them


class _Slot:
    """The words of one slot, as a trie of their token ids. A word-level model's is flat."""

    def __init__(self, spellings: Mapping[str, Spelling]) -> None:
        self.spellings = spellings
        self.word_of = {spelling: word for word, spelling in spellings.items()}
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
            for token in self.spellings.get(word, ())[len(partial) : len(partial) + 1]:
                if token in branches and all(each in banned for each in branches[token]):
                    mask[token] = False


class Grammar:
    """Each slot takes the words that filled it in training, and never `<unk>` or `<mask>`.

    A model that can spell any word gets a dictionary's verbs and nouns too.
    """

    def __init__(self, model: EventModel) -> None:
        self.writing, self._order = model.writing, (*model.writing.order, END)
        words, counts = model.vocabulary.words, model.vocabulary.counts
        special = {UNKNOWN, MASK, NULL, SEPARATOR}
        allowed = {
            slot: [words[i] for i in counts[:, slot].nonzero()[0] if words[i] not in special]
            for slot in (VERB, SUBJECT, OBJECT)
        }
        self.training_verbs = list(allowed[VERB])
        if self.writing.has_any_word:
            for slot, each in allowed.items():
                each += listed_words("verb" if slot == VERB else "noun")
        if counts[model.vocabulary.ids[NULL], OBJECT]:
            allowed[OBJECT].append(NULL)
        allowed |= {PREPOSITION: [NULL, *PREPOSITIONS], END: [SEPARATOR]}
        self._slots = {
            slot: _Slot({word: model.spell(word) for word in each})
            for slot, each in allowed.items()
        }

    def with_verb(self, verb: str) -> Self:
        """With only this one of its verbs."""
        return self._with({VERB: _Slot({verb: self._slots[VERB].spellings[verb]})})

    def with_participants(self, borrowed: Mapping[str, Spelling]) -> Self:
        """With these subjects and objects too."""
        slots = {slot: self._slots[slot].spellings for slot in (SUBJECT, OBJECT)}
        lacking = {slot: own for slot, own in slots.items() if borrowed.keys() - own.keys()}
        return self._with({slot: _Slot({**own, **borrowed}) for slot, own in lacking.items()})

    def allow(self, mask: torch.Tensor, draft: Draft, used_verbs: Collection[str]) -> None:
        banned = self._banned(draft, used_verbs)
        self._slot(draft).allow(mask, draft.partial, banned)
        # A subword model ends a word by starting the next one. `_NULL_` may be spelled as nothing.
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

    def events(self, draft: Draft) -> list[Event]:
        columns = (draft.words[self._order.index(slot) :: 5] for slot in range(END))
        return list(map(Event.from_tokens, zip(*columns, strict=True)))

    def _with(self, slots: dict[int, _Slot]) -> Self:
        changed = copy(self)
        changed._slots = self._slots | slots
        return changed

    def _slot(self, draft: Draft) -> _Slot:
        return self._slots[self._order[len(draft.words) % 5]]

    def _banned(self, draft: Draft, used_verbs: Collection[str]) -> Collection[str]:
        """No predicate twice, and no word twice in an event (after Weber et al., section 5.4)."""
        place = len(draft.words) % 5
        slot = self._order[place]
        so_far = dict(zip(self._order, draft.words[len(draft.words) - place :], strict=False))
        # A preposition needs an object to govern, whichever of them is written first.
        if slot in (PREPOSITION, END):
            return PREPOSITIONS if so_far.get(OBJECT) == NULL else ()
        banned = {NULL} if so_far.pop(PREPOSITION, NULL) != NULL else set()
        if slot == VERB:
            banned.update(used_verbs, draft.words[place::5])
        return banned.union(so_far.values())
