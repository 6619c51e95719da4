"""Whether a table is questions or ordinary data, where nobody has said which."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import combinations

from teachers_aid.reading.questions.cells import INLINE_LABEL
from teachers_aid.reading.questions.keys import by_text
from teachers_aid.reading.questions.sample import MOST, Sample, share
from teachers_aid.reading.questions.vocabulary import FLAGS, simplify

SENTENCE_WORDS = 3
# In so many rows, a floor or a rating seldom runs over just as many values as there are columns.
_MANY_ROWS = 8


class Looks(IntEnum):
    ORDINARY = 0
    DOUBTFUL = 1
    QUESTIONS = 2


@dataclass
class Guess:
    options: list[int] = field(default_factory=list)
    key: list[int] = field(default_factory=list)
    wrong: list[int] = field(default_factory=list)
    # The cells leave no other reading.
    sure: bool = False
    prompt: int = 0
    looks: Looks = Looks.ORDINARY

    @property
    def roles(self) -> dict[str, list[int]]:
        answers = {"options": self.options, "key": self.key, "wrong": self.wrong}
        return {"prompt": [self.prompt], **answers}


class Likeness:
    """A doubt costs the teacher one answer, while a quiz taken for data is taught with its key."""

    def __init__(self, sample: Sample, guess: Guess) -> None:
        self._sample, self._guess, self._header = sample, guess, sample.header
        prompt = guess.prompt
        self._is_sentences = sample.words(prompt) >= SENTENCE_WORDS
        if guess.options or guess.wrong:
            self._is_sentences |= sample.share(prompt, lambda text: text[-1] in ":：") >= 0.3
        self._is_names = sample.is_names(prompt)
        is_lower = sample.share(prompt, lambda text: text[0].islower()) >= MOST
        self._is_phrases = sample.words(prompt) > 1 and not (self._is_names or is_lower)
        # A number may be a score or a level. A letter or an option's text seldom is.
        self._key_tells = any(not sample.is_numeric(key) for key in guess.key)

    def looks(self) -> Looks:
        sample, guess, header = self._sample, self._guess, self._header
        if header.prompts or sample.asks(guess.prompt):
            return Looks.QUESTIONS
        if not guess.options:
            return _doubtful_if(self._has_keys_alone())
        if header.keys and header.options:
            return Looks.QUESTIONS
        if all(map(sample.is_numeric, guess.options)):  # A budget, or a class's marks.
            return _doubtful_if(self._is_sentences and (self._key_tells or self._picks_figures()))
        rows = sample.options(guess.options)
        has_three = max(map(len, rows)) > 2
        if guess.sure and has_three:
            # A rota has the same shape, but the same few names in every row.
            texts = [text for row in rows for text in row.values()]
            is_fresh = len(set(texts)) > len(texts) * MOST
            return Looks.QUESTIONS if self._is_sentences and is_fresh else Looks.DOUBTFUL
        if self._has_one_key_a_group():
            return Looks.DOUBTFUL
        signs = self._key_tells + self._is_grouped() + self._is_sentences
        if self._are_alike() and (has_three or self._is_phrases):
            signs += 1 + (self._is_phrases and not self._is_sentences) + self._keys_span_options()
        return _doubtful_if(signs >= (2 if has_three else 3))

    def _has_keys_alone(self) -> bool:
        sample, guess = self._sample, self._guess
        has_stops = sample.share(guess.prompt, lambda text: text[-1] in ".。") >= MOST
        is_long = self._is_phrases and sample.words(guess.prompt) > SENTENCE_WORDS
        if (has_stops or is_long) and sample.is_truths(guess.key[0]):
            return True
        is_letters = sample.share(guess.key[0], re.compile("[A-Ja-j]").fullmatch) >= MOST
        if is_letters and sample.share(guess.prompt, INLINE_LABEL.search) >= MOST:
            return True
        return bool(self._header.wrong or (self._is_sentences and guess.wrong in sample.series))

    def _is_grouped(self) -> bool:
        """The options are labelled, by their headings or in their cell."""
        sample, options = self._sample, self._guess.options
        if len(options) == 1:
            return sample.is_labelled_lists(options[0])
        return options in (*sample.series, [column.index for column in self._header.options])

    def _are_alike(self) -> bool:
        """Options are of one kind in a row and new in each, unlike a role, a room and a team."""
        sample, options = self._sample, self._guess.options
        if self._is_names or not all(map(sample.is_varied, options)):
            return False
        if len(options) == 1:
            return self._key_tells
        return all(sample.resembles(*pair) for pair in combinations(options, 2))

    def _keys_span_options(self) -> bool:
        keys = [text for key in self._guess.key for text in self._sample.filled(key)]
        return len(keys) >= _MANY_ROWS and len(set(keys)) == len(self._guess.options)

    def _picks_figures(self) -> bool:
        """The key repeats one of the row's numbers, and is not always their peak or their low."""
        sample, guess = self._sample, self._guess
        if self._is_names or len(guess.options) < 3 or len(guess.key) != 1:
            return False
        ranks = set()
        for key, row in sample.keyed(guess.key[0], guess.options):
            for place in by_text(key, row):
                ranks.add(sorted(row.values(), key=lambda t: (len(t), t)).index(row[place]))
        return len(ranks) > 1 and sample.spells(guess.key[0], guess.options) >= MOST

    def _has_one_key_a_group(self) -> bool:
        """A row for each option. A checklist has any number of ticks under one heading."""
        sample, guess = self._sample, self._guess
        if len(guess.options) != 1 or len(guess.key) != 1 or not self._is_phrases:
            return False
        groups: dict[str, list[bool]] = defaultdict(list)
        prompt = ""
        for text, mark in zip(
            sample.cells[guess.prompt], sample.cells.get(guess.key[0], ()), strict=False
        ):
            prompt = text or prompt
            groups[prompt].append(FLAGS.get(simplify(mark), False))
        fits = share(len(marks) > 1 == sum(marks) for marks in groups.values())
        return len(groups) > 1 and fits >= MOST


def _doubtful_if(condition: bool) -> Looks:
    return Looks.DOUBTFUL if condition else Looks.ORDINARY
