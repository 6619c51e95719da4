"""Working out the columns that a table's headings leave open."""

from __future__ import annotations

from teachers_aid.reading.questions.keys import could_name_an_option
from teachers_aid.reading.questions.likeness import SENTENCE_WORDS, Guess, Likeness, Looks
from teachers_aid.reading.questions.sample import MAX_SHORT_ANSWER_WORDS, MOST, Sample, share
from teachers_aid.reading.questions.tables import Table
from teachers_aid.reading.questions.vocabulary import FLAGS, TRUTHS, YES_OR_NO, simplify

_MAX_OPTION_SETS = 5


def guess_columns(table: Table) -> Guess | None:
    """None where the cells add nothing to the headings."""
    header = table.header
    if not table.rows:
        return None
    sample = Sample(table)
    prompt = table.prompt_column().index if header.prompts else _find_prompt(sample)
    if prompt is None:
        return None
    guesser = _Guesser(sample, prompt)
    if doubt := guesser.doubt_headings():
        return doubt
    is_named = header.prompts and header.keys and (header.options or header.wrong)
    return None if is_named else guesser.guess()


def guess_again(table: Table) -> Guess:
    """Another reading to suggest, where most keys do not fit the options that the headings name."""
    header, sample = table.header, Sample(table)
    options, keys = ([column.index for column in each] for each in (header.options, header.keys))
    guess = Guess(options, keys[-1:], prompt=table.prompt_column().index)
    if len(options) == 1 and not sample.is_lists(options[0]):
        answers = [c.index for c in header.answers if c.role == "answer"]
        return Guess(key=answers, prompt=guess.prompt) if answers else guess
    rows = sample.keyed(keys[-1], options)
    if not any(could_name_an_option(key, row) or "," in key for key, row in rows):
        guess.options, guess.wrong = [], options
    return guess


def _find_prompt(sample: Sample) -> int | None:
    in_series = {column for series in sample.series for column in series}
    texts = [column for column in sample.free if column not in in_series]
    titles = [c for c in sample.cells if sample.header.column(c).role == "unrelated"]
    asking = [column for column in (*texts, *titles) if sample.asks(column)]
    texts = [c for c in texts if not sample.is_numeric(c) and not sample.is_labelled_lists(c)]
    sentences = [column for column in texts if sample.words(column) >= SENTENCE_WORDS]
    varied = [column for column in (*sentences, *texts) if sample.is_varied(column)]
    if any(map(sample.is_flags, sample.free)) and not any(map(sample.is_varied, sentences)):
        varied = sentences or varied  # With a row for each option, the prompt is repeated.
    return next(iter([*asking, *varied, *sentences]), None)


class _Guesser:
    def __init__(self, sample: Sample, prompt: int) -> None:
        self._sample, self._header, self._prompt = sample, sample.header, prompt
        self._free = [
            column
            for column in sample.free
            if column != prompt and not (column < prompt and sample.is_counter(column))
        ]
        self._keys = [column.index for column in self._header.keys]
        self._wrong = [column.index for column in self._header.wrong]
        self._named = [column.index for column in self._header.options]
        lists = [[column] for column in self._free if sample.is_lists(column)]
        series = [columns for columns in sample.series if prompt not in columns]
        self._option_sets = [self._named] if self._named else [*series, *lists][:_MAX_OPTION_SETS]

    def doubt_headings(self) -> Guess | None:
        """Where the headings that we know leave an option out, or take in too much."""
        header = self._header
        twins = [c.index for c in header.prompts if c.heading == header.prompts[0].heading]
        if twins[1:] and (answers := [c.index for c in header.answers if c.index < twins[1]]):
            # Two tables side by side.
            return Guess(answers[:-1], answers[-1:], prompt=twins[0], looks=Looks.QUESTIONS)
        if not (header.prompts and self._keys and len(self._named) > 1) or self._wrong:
            return None
        # A label that comes twice is a translation.
        labels = [option.label for option in header.options]
        is_labelled = len(set(labels)) > 1
        options = [
            column
            for place, (column, label) in enumerate(zip(self._named, labels, strict=True))
            if label is None or not is_labelled or label not in labels[:place]
        ]
        before = [] if {0, 1} & set(labels) else [min(options) - 1]
        options += [c for c in (*before, max(options) + 1) if self._may_be_an_option(c)]
        if options == self._named:
            return None
        return Guess(sorted(options), self._keys, prompt=self._prompt, looks=Looks.QUESTIONS)

    def _may_be_an_option(self, column: int) -> bool:
        sample = self._sample
        if column not in self._free or self._header.is_unheaded(column) or column < self._prompt:
            return False
        is_enclosed = self._named[0] < column < self._keys[0]
        return (is_enclosed or sample.is_varied(column)) and sample.resembles(
            column, self._named[0]
        )

    def guess(self) -> Guess | None:
        if self._keys and (self._named or self._wrong):
            guess: Guess | None = Guess(self._named, self._keys, self._wrong, sure=True)
        else:
            guess = (
                self._by_boxes()
                or self._by_repeated_text()
                or self._by_marks()
                or self._by_repeated_columns()
                or self._by_flags()
                or self._by_labels()
                or self._by_other_headings()
                or self._by_place()
            )
        if guess is None:
            return None
        guess.prompt = self._prompt
        guess.looks = max(guess.looks, Likeness(self._sample, guess).looks())
        if not self._header.prompts:
            used = {*guess.options, *guess.key, *guess.wrong}
            rivals = [column for column in self._free if column not in used]
            guess.sure &= not any(map(self._could_be_the_prompt, rivals))
        return guess

    def _could_be_the_prompt(self, column: int) -> bool:
        sample = self._sample
        if sample.asks(self._prompt):
            return sample.asks(column)
        is_text = sample.is_varied(column) and not sample.is_numeric(column)
        return is_text and abs(column - self._prompt) == 1

    def _pairs(self) -> list[tuple[int, list[int]]]:
        keys = self._keys[:1] or self._free
        return [(key, each) for each in self._option_sets for key in keys if key not in each]

    def _by_boxes(self) -> Guess | None:
        """A cross under "True" or under "False"."""
        words = {c: simplify(self._header.column(c).heading) for c in self._sample.cells}
        boxes = [c for c, word in words.items() if word in TRUTHS | YES_OR_NO]
        are_opposed = sorted(FLAGS[words[column]] for column in boxes) == [False, True]
        if not (are_opposed and all(map(self._sample.is_crosses, boxes))):
            return None
        return Guess(boxes, sure=words[boxes[0]] in TRUTHS, looks=Looks.DOUBTFUL)

    def _by_repeated_text(self) -> Guess | None:
        """A column whose cells each repeat one of the row's options is the key."""
        sample = self._sample
        found = [pair for pair in self._pairs() if sample.spells(*pair) >= MOST]
        if not found:
            return None
        key, options = found[0]
        # Small numbers repeat an option by chance, and may be a score.
        is_plain = bool(self._keys) or sample.points(key, options) < MOST
        return Guess(options, self._keys or [key], sure=is_plain and len(found) == 1)

    def _by_marks(self) -> Guess | None:
        marked = [options for options in self._option_sets if self._sample.has_marks(options)]
        if self._keys or marked:
            return None if self._keys else Guess(marked[0], sure=len(marked) == 1)
        after = [column for column in self._free if column > self._prompt]
        # A footnote's star is in few rows, or in one column.
        places = self._sample.marked(after) if len(after) > 1 and not self._named else []
        if share(map(len, places)) < MOST or len(set(places)) < 2:
            return None
        return Guess(after, looks=Looks.DOUBTFUL)

    def _by_repeated_columns(self) -> Guess | None:
        """As by repeated text, where nothing in the headings says which columns are options."""
        sample = self._sample
        after = [column for column in self._free if column > self._prompt]
        for key in () if self._named else self._keys[:1] or reversed(after):
            others = [column for column in after if column != key]
            if hits := sample.repeated_by(key, others):
                options, sure = self._options_around(hits, key, others)
                sure &= len(hits) > 1 or sample.asks(self._prompt)
                sure &= bool(self._keys) or sample.points(key, options) < MOST
                if len(options) > 1:
                    return Guess(options, self._keys or [key], sure=sure)
        return None

    def _options_around(self, hits: list[int], key: int, free: list[int]) -> tuple[list[int], bool]:
        """The columns that hold a key in some row, and their neighbours that never do.

        Such a neighbour may be a topic or an explanation, so most of them leave a doubt.
        """
        sample, sure = self._sample, True
        options = [column for column in free if hits[0] <= column <= hits[-1]]
        for column, step in ((hits[0] - 1, -1), (hits[-1] + 1, 1)):
            while column in free:
                is_akin, is_varied = sample.is_akin(column, hits), sample.is_varied(column)
                is_enclosed = hits[0] < column < key
                if not (is_akin or sample.resembles(column, hits[0])):
                    sure &= not is_enclosed and (step > 0 or not is_varied)
                    break
                if step < 0 and not (is_akin or is_varied):
                    break
                sure &= is_akin or (is_enclosed and sample.blends_in(column, hits, key))
                options.append(column)
                column += step
        return sorted(options), sure

    def _by_flags(self) -> Guess | None:
        """A mark beside each option, in its row or in the next column."""
        sample = self._sample
        flags = [column for column in self._keys or self._free if sample.is_flags(column)]
        texts = self._named or [c for c in self._free if c > self._prompt and c not in flags]
        prompts = sample.cells.get(self._prompt, [])
        if flags and texts and len(set(prompts) - {""}) <= len(prompts) / 2:
            return Guess([max(texts, key=sample.words)], flags[-1:])
        beside = [column for column in texts if column + 1 in flags]
        if len(beside) > 1:
            return Guess(texts, [column + 1 for column in texts])
        return None

    def _by_labels(self) -> Guess | None:
        """Letters or numbers are a key only under a heading that says so: they may be a level."""
        sample = self._sample
        pairs = self._pairs()
        found = [pair for pair in pairs if sample.points(*pair) >= MOST]
        if found:
            # Letters are likelier than numbers, and a column that varies than one that does not.
            key, options = max(found, key=lambda pair: self._promise(pair[0]))
            is_clear = len(options) > 1 or not sample.is_numeric(key)
            sure = bool(self._keys) and len(found) == 1 and is_clear
            return Guess(options, self._keys or [key], sure=sure)
        after = [column for column in self._free if column > self._prompt]
        for key in () if self._named else self._keys[:1] or sorted(after, key=self._promise)[::-1]:
            options = [c for c in after if c < key] or [c for c in after if c > key]
            if len(options) > 1 and sample.points(key, options) >= MOST:
                return Guess(options, self._keys or [key])
        return None

    def _promise(self, key: int) -> tuple[bool, int]:
        return not self._sample.is_numeric(key), len(set(self._sample.filled(key)))

    def _by_other_headings(self) -> Guess | None:
        """A word such as "mark" or "number" may head the key, in another language or in ours."""
        sample = self._sample
        for options in () if self._keys else self._option_sets:
            for key in sample.cells:
                if key > options[-1] and not sample.is_numeric(key):
                    fit = max(sample.spells(key, options), sample.points(key, options))
                    if fit >= MOST:
                        return Guess(options, [key])
        return None

    def _by_place(self) -> Guess | None:
        """The answer follows the question, and whatever is like it is a wrong answer."""
        sample = self._sample
        grouped = next((each for each in self._option_sets if len(each) > 1), self._wrong)
        after = [c for c in self._free if c > self._prompt and c not in grouped]
        if grouped and not self._keys:
            for key in after:
                if sample.spells(key, grouped) or sample.points(key, grouped) > 0.3:
                    return Guess(grouped, [key])
            after = [c for c in after if sample.is_varied(c) and sample.resembles(c, grouped[0])]
        if not (keys := self._keys or after[:1]):
            return None
        is_long = sample.words(keys[0]) > MAX_SHORT_ANSWER_WORDS
        alike = [c for c in after if c not in keys and sample.resembles(c, keys[0])]
        alike = [column for column in alike if sample.is_varied(column)]
        if grouped and not sample.resembles(grouped[0], keys[0]):
            grouped = self._wrong
        is_chance = self._keys and len(sample.filled(keys[0])) < 3
        wrong = grouped or (alike if len(alike) > 1 and not is_chance else [])
        if is_long and not wrong:  # An FAQ.
            return None
        is_signs = sample.is_truths(keys[0]) or sample.share(keys[0], lambda t: len(t) < 3) >= MOST
        if not (self._keys or wrong or is_signs or sample.is_varied(keys[0])):  # A checklist.
            return None
        if self._keys and not wrong:
            return None if self._header.prompts else Guess(key=keys, sure=sample.asks(self._prompt))
        return Guess(key=keys, wrong=wrong)
