"""What a table's cells show about its columns, whatever their headings say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import median

from teachers_aid.reading.questions.cells import marked_side, split_at_labels, split_column
from teachers_aid.reading.questions.keys import by_label, by_text
from teachers_aid.reading.questions.labels import OptionNames, find_series
from teachers_aid.reading.questions.tables import Table, cell
from teachers_aid.reading.questions.vocabulary import (
    ASKS,
    CROSSES,
    FLAGS,
    TRUTHS,
    YES_OR_NO,
    count_words,
    simplify,
)

# The share of rows that must bear a reading out. The rest are typing errors, reported by row.
MOST = 0.75
MAX_SHORT_ANSWER_WORDS = 6
_SAMPLE_ROWS, _MAX_COLUMNS, _MAX_CELL_CHARS = 60, 40, 500
_ROWS_TO_BE_A_KEY = 10
_NUMBER = re.compile(r"\W{0,2}\d[\d\W]*\w{0,3}")


def share(tests: Iterable[object]) -> float:
    results = [bool(test) for test in tests]
    return sum(results) / len(results) if results else 0


class Sample:
    """The first rows, by column. A column is its index."""

    def __init__(self, table: Table) -> None:
        self.header = table.header
        rows = table.rows[:_SAMPLE_ROWS]
        columns = {
            index: [cell(row, index)[:_MAX_CELL_CHARS] for row in rows]
            for index in range(min(table.width, _MAX_COLUMNS))
        }
        self.cells = {index: texts for index, texts in columns.items() if any(texts)}
        # Those that the headings give no use.
        self.free = [index for index in self.cells if self.header.is_free(index)]
        headings = {index: self.header.column(index).heading for index in self.free}
        self.series = [series.indexes for series in find_series(headings)]

    def filled(self, column: int) -> list[str]:
        return [text for text in self.cells.get(column, ()) if text]

    def share(self, column: int, test: Callable[[str], object]) -> float:
        return share(map(test, self.filled(column)))

    def words(self, column: int) -> float:
        return median(map(count_words, self.filled(column) or [""]))

    def asks(self, column: int) -> bool:
        return self.share(column, ASKS.search) >= 0.3

    def is_numeric(self, column: int) -> bool:
        return self.share(column, _NUMBER.fullmatch) >= MOST

    def is_varied(self, column: int) -> bool:
        """Unlike a topic or a level, which many rows share."""
        return len(set(self.filled(column))) > len(self.filled(column)) * 0.6

    def is_flags(self, column: int) -> bool:
        return self.share(column, lambda text: simplify(text) in FLAGS) >= MOST

    def is_truths(self, column: int) -> bool:
        """True and false, yes and no, or two signs that may be their initials."""
        texts = self.filled(column)
        if len(texts) > len(set(texts)) == 2 and max(map(len, texts)) == 1:
            return not self.is_numeric(column) or "0" in texts
        return share(simplify(text) in (*TRUTHS, *YES_OR_NO, *"tvf○×") for text in texts) >= MOST

    def is_crosses(self, column: int) -> bool:
        return self.share(column, lambda text: simplify(text) in CROSSES) >= MOST

    def is_names(self, column: int) -> bool:
        """Of people or of books: most words after the first have a capital."""
        words = [word for text in self.filled(column) for word in text.split()[1:]]
        return share(word[0].isupper() for word in words) > 0.6

    def is_counter(self, column: int) -> bool:
        texts = self.filled(column)
        return len(texts) > 1 and texts == [str(number + 1) for number in range(len(texts))]

    def resembles(self, column: int, other: int) -> bool:
        """Whether the two could hold answers to the same questions."""
        rows = zip(self.cells.get(column, ()), self.cells.get(other, ()), strict=False)
        return (
            share(
                bool(_NUMBER.fullmatch(one)) == bool(_NUMBER.fullmatch(two))
                and max(len(one), len(two)) <= 3 * min(len(one), len(two)) + 6
                for one, two in rows
                if one and two
            )
            >= MOST
        )

    def blends_in(self, column: int, options: Sequence[int], key: int) -> bool:
        """Whether it is one more option, which in so few rows happens never to be the key.

        An explanation or a hint is wordier than the options, or repeats the key.
        """
        if len(self.filled(key)) >= _ROWS_TO_BE_A_KEY or not self.is_varied(column):
            return False
        rows = zip(self.cells[column], self.cells[key], self.options(options), strict=True)
        return all(
            count_words(text) <= 1.5 * max(map(count_words, row.values()), default=0)
            and not (len(answer) > 2 and answer in text)
            for text, answer, row in rows
        )

    def is_akin(self, column: int, others: Sequence[int]) -> bool:
        """Whether it shares a word of its heading with all of them, or answers with any."""
        words = [set(simplify(self.header.column(i).heading).split()) for i in (column, *others)]
        texts = {text for other in others for text in self.filled(other)}
        return bool(set.intersection(*words)) or self.share(column, texts.__contains__) >= 0.3

    def options(self, columns: Sequence[int]) -> list[dict[int, str]]:
        """Each row's options by position. One column holds a list in each cell."""
        blank = [""] * max(map(len, self.cells.values()))
        cells = [self.cells.get(column, blank) for column in columns]
        rows = split_column(cells[0]) if len(cells) == 1 else zip(*cells, strict=True)
        return [{place: text for place, text in enumerate(row, 1) if text} for row in rows]

    def is_lists(self, column: int) -> bool:
        return share(len(row) > 1 for row in self.options([column]) if row) > 0.5

    def is_labelled_lists(self, column: int) -> bool:
        return self.share(column, split_at_labels) >= MOST

    def has_marks(self, options: Sequence[int]) -> bool:
        return any(self.marked(options))

    def marked(self, options: Sequence[int]) -> list[frozenset[int]]:
        """The positions that each row marks as `*Paris` or `Paris ✓`."""
        rows = self.options(options)
        side = marked_side([list(row.values()) for row in rows])
        return [frozenset(p for p in row if side and side.fullmatch(row[p])) for row in rows]

    def spells(self, key: int, options: Sequence[int]) -> float:
        """The share of rows in which the key repeats the text of an option."""
        return share(by_text(text, row) for text, row in self.keyed(key, options))

    def points(self, key: int, options: Sequence[int]) -> float:
        """The share of rows in which the key could be an option's letter or position."""
        names = OptionNames([self.header.column(index).heading for index in options])
        return share(
            by_label(text, row, 0) or by_label(text, row, 1) or names.read(text)
            for text, row in self.keyed(key, options)
        )

    def repeated_by(self, key: int, columns: Sequence[int]) -> list[int]:
        """The columns whose text the key repeats in some row."""
        if len(columns) < 2 or self.spells(key, columns) < MOST:
            return []
        places = Counter(p for text, row in self.keyed(key, columns) for p in by_text(text, row))
        return [columns[place - 1] for place in sorted(places)]

    def keyed(self, key: int, options: Sequence[int]) -> list[tuple[str, dict[int, str]]]:
        rows = zip(self.cells.get(key, ()), self.options(options), strict=False)
        return [(text, row) for text, row in rows if text and len(row) > 1]
