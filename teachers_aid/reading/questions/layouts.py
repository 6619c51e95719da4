"""The cells that make up each question, whether it takes one row or one row for each option."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from teachers_aid.reading.grids import Row
from teachers_aid.reading.questions.cells import (
    INLINE_LABEL,
    MARKED,
    marked_side,
    split_column,
    split_options,
)
from teachers_aid.reading.questions.columns import Column, Header
from teachers_aid.reading.questions.entry import Entry
from teachers_aid.reading.questions.keys import by_label, by_text, could_name_an_option
from teachers_aid.reading.questions.tables import Table, cell
from teachers_aid.reading.questions.vocabulary import CROSSES, FLAGS, TICKS, declared_type, simplify
from teachers_aid.translation import gettext


def read_entries(table: Table) -> list[Entry]:
    header, prompt = table.header, table.prompt_column()
    # Templates number their empty rows, and give each a time limit.
    used = [prompt, *header.answers]
    rows = [row for row in table.rows if _first([row], used) or "?" in "".join(row.cells)]
    if _has_marked_options_for_answers(header, prompt, rows):
        header.options, header.keys = header.keys, []
    if _are_boxes(header.answers, rows):
        return [_ticked(header, prompt, row) for row in rows]
    if len(header.options) == 1 and not header.wrong:
        entries = _one_option_a_row(header, prompt, _group(header, prompt, rows))
    else:
        entries = _one_question_a_row(header, prompt, rows)
    if not (header.options or header.wrong):
        _doubt_short_answers(entries)
    has_keys = any(entry.keys or entry.marked is not None for entry in entries)
    if not has_keys or _marks_repeat_the_keys(entries):
        _lift_marks(entries)
    return entries


def _are_boxes(columns: Sequence[Column], rows: Sequence[Row]) -> bool:
    """The headings are the options, as "True" and "False" over a cross in each row."""
    marks = [simplify(text) for row in rows for text in _cells(row, columns) if text]
    are_crosses = sum(mark in CROSSES for mark in marks) > len(marks) / 2
    return len(columns) > 1 and are_crosses and len(marks) < 1.5 * len(rows)


def _ticked(header: Header, prompt: Column, row: Row) -> Entry:
    entry = _entry(header, prompt, [row])
    entry.options = {place: column.heading for place, column in enumerate(header.answers, 1)}
    _mark(entry, enumerate(_cells(row, header.answers), 1), FLAGS)
    if any(column.label is not None or not column.heading for column in header.answers):
        entry.fault = gettext("has a mark but no options")
    return entry


def _marks_repeat_the_keys(entries: list[Entry]) -> bool:
    """A key that is marked as well as lettered would give itself away."""
    choices = [entry for entry in entries if entry.options]
    side = marked_side([list(entry.options.values()) for entry in choices])
    if side is None or len(choices) < 2:
        return False
    for entry in choices:
        marked = {place for place, text in entry.options.items() if side.fullmatch(text)}
        named = [by_label(key, entry.options, 0).values() for key in entry.keys.values()]
        if not any(marked in places for places in named):
            return False
    return True


def _doubt_short_answers(entries: list[Entry]) -> None:
    """A key that points to options which were not found is no answer to type."""
    keys = [(entry, next(iter(entry.keys.values()))) for entry in entries if entry.keys]
    are_letters = len(keys) > 1 and all(re.fullmatch("[A-Ea-e]", key) for _, key in keys)
    for entry, key in keys:
        if re.fullmatch(r"\(?[A-Ja-j][.)]?", key) and INLINE_LABEL.search(entry.prompt):
            entry.fault = gettext("has its options inside the question; give each option a column")
        elif are_letters and declared_type(entry.type) not in ("short_answer", "true_false"):
            entry.fault = gettext('has the key "%(key)s" but no options') % {"key": key}
    for entry, following in pairwise(entries):
        if entry.prompt and following.keys and not following.prompt:
            entry.fault = gettext(
                'has more answers in the rows below; mark the keys in a "Correct" column'
            )


def _has_marked_options_for_answers(header: Header, prompt: Column, rows: list[Row]) -> bool:
    if len(header.answers) > 1 or header.options or len(_group(header, prompt, rows)) == len(rows):
        return False
    return any(side.fullmatch(_first([row], header.keys)) for row in rows for side in MARKED)


def _one_question_a_row(header: Header, prompt: Column, rows: list[Row]) -> list[Entry]:
    positions = _positions(header)
    entries = [_entry(header, prompt, [row]) for row in rows]
    for entry, row in zip(entries, rows, strict=True):
        entry.options = _filled(zip(positions, _cells(row, header.options), strict=True))
        entry.feedback = _feedback(header, row, zip(positions, header.options, strict=True))
        entry.fault = _overflow(header, row, entry)
    if len(header.keys) == len(positions) and (flags := _flag_meanings(rows, header.keys)):
        for entry, row in zip(entries, rows, strict=True):
            _mark(entry, zip(positions, _cells(row, header.keys), strict=True), flags)
    elif header.wrong or _options_are_wrong_answers(header, entries):
        for entry, row in zip(entries, rows, strict=True):
            _split_by_column(entry, header, row)
    return entries


def _options_are_wrong_answers(header: Header, entries: list[Entry]) -> bool:
    """As under "Correct answer, Option 2, Option 3", or where no key ever names an option."""
    if not (header.keys and header.options) or header.keys[0].index > header.options[0].index:
        return False
    keyed = [(key, e.options) for e in entries if e.options for key in e.keys.values()]
    unnamed = len(keyed) > 2 and not any(could_name_an_option(*pair) for pair in keyed)
    return unnamed or min(_positions(header)) == 2


def _lift_marks(entries: list[Entry]) -> None:
    """Take the marks off keys typed as `*Paris` or `Paris ✓`."""
    side = marked_side([list(entry.options.values()) for entry in entries])
    if side is None:
        return
    for entry in entries:
        marks = {place: side.fullmatch(text) for place, text in entry.options.items()}
        keys = {place: mark[1].strip() for place, mark in marks.items() if mark}
        entry.options |= keys
        entry.marked = set(keys)


def _split_by_column(entry: Entry, header: Header, row: Row) -> None:
    """The layout in which the key column holds an answer that no other column repeats."""
    answers = []
    for column, text in zip(header.answers, _cells(row, header.answers), strict=True):
        is_list = header.wrong == [column] and column.heading.lower().endswith(("s", "(s)"))
        parts = split_options(text) if is_list else [text]
        if is_list and parts == [text] and "," in text:
            entry.fault = gettext(
                "lists its wrong answers with commas; put a semicolon between them"
            )
        answers += [(part, column) for part in parts if part]
    entry.options = {place: text for place, (text, _) in enumerate(answers, 1)}
    entry.marked = {place for place, (_, column) in enumerate(answers, 1) if column in header.keys}
    entry.feedback = _feedback(header, row, enumerate((column for _, column in answers), 1))
    entry.keys, entry.has_order = {}, False


def _feedback(header: Header, row: Row, answers: Iterable[tuple[int, Column]]) -> dict[int, str]:
    return {
        place: cell(row, header.feedback[column.index].index)
        for place, column in answers
        if column.index in header.feedback
    }


def _entry(header: Header, prompt: Column, rows: list[Row]) -> Entry:
    return Entry(
        row=rows[0].number,
        prompt=_first(rows, [prompt]),
        type=_first(rows, header.types),
        explanation=_first(rows, header.explanations),
        number=_first(rows, header.numbers),
        if_wrong=_first(rows, header.if_wrong),
        keys={column: text for column in header.keys if (text := _first(rows, [column]))},
    )


def _cells(row: Row, columns: Iterable[Column]) -> list[str]:
    return [cell(row, column.index) for column in columns]


def _first(rows: Sequence[Row], columns: Sequence[Column]) -> str:
    return next((text for row in rows for text in _cells(row, columns) if text), "")


def _filled(options: Iterable[tuple[int, str]]) -> dict[int, str]:
    return {position: text for position, text in sorted(options) if text}


def _positions(header: Header) -> list[int]:
    labels = [column.label for column in header.options if column.label is not None]
    if len(set(labels)) == len(header.options):
        return labels
    return list(range(1, len(header.options) + 1))


def _overflow(header: Header, row: Row, entry: Entry) -> str:
    """An answer past the end of its columns: a fifth option, or a comma that was not quoted."""
    for column in header.answers:
        text = cell(row, column.index + 1)
        if text and header.is_unheaded(column.index + 1):
            could_be_key = len(text) < 3 or text in entry.options.values() or not entry.options
            if could_be_key or column not in header.keys:
                return gettext('has "%(text)s" in a column without a heading') % {"text": text}
    return ""


def _flag_meanings(rows: Sequence[Row], columns: Sequence[Column]) -> dict[str, bool]:
    """What each mark means, if these columns hold yes-or-no marks."""
    marks = [simplify(text) for row in rows for text in _cells(row, columns) if text]
    if columns and "fraction" in simplify(columns[0].heading):  # Moodle's share of the marks.
        shares = (mark for mark in marks if re.fullmatch(r"-?\d+(?:\.\d+)?%?", mark))
        return FLAGS | {share: float(share.rstrip("%")) > 0 for share in shares}
    has_positions = "0" not in marks and any(mark in ("2", "3", "4") for mark in marks)
    if has_positions or sum(mark in FLAGS for mark in marks) <= len(marks) / 2:
        return {}
    # Beside ticks, a cross means wrong.
    ticked = any(mark in TICKS for mark in marks)
    return FLAGS | {"x": False} if ticked else FLAGS


def _mark(entry: Entry, marks: Iterable[tuple[int, str]], meanings: dict[str, bool]) -> None:
    entry.keys, entry.marked = {}, set()
    for position, mark in marks:
        meaning = meanings.get(simplify(mark))
        if meaning is None:
            entry.fault = gettext(
                'has the mark "%(mark)s", which says neither correct nor wrong'
            ) % {"mark": mark}
        elif meaning and position not in entry.options:
            entry.fault = gettext("marks an empty option as correct")
        elif meaning:
            entry.marked.add(position)


def _group(header: Header, prompt: Column, rows: list[Row]) -> list[list[Row]]:
    """The rows of each question. The prompt is on all of them, or on the first alone."""
    prompts = [simplify(cell(row, prompt.index)) for row in rows]
    numbers = [_first([row], header.numbers) for row in rows]
    repeats = all(prompts) or any(one and one == other for one, other in pairwise(prompts))
    starts = _changes(prompts) if repeats else {place for place, text in enumerate(prompts) if text}
    # A number column may count questions, but also rows, options or quizzes.
    renumbered = _changes(numbers)
    if len(starts & renumbered) > len(starts | renumbered) / 2:
        starts = renumbered if repeats else starts | renumbered
    elif starts <= renumbered and len(renumbered) <= len(rows) * 0.6:
        starts = renumbered  # Questions that are worded alike.
    elif starts <= (restarts := {p for p, text in enumerate(numbers) if text == numbers[0]}):
        starts = restarts if len(restarts) <= len(rows) / 2 and all(numbers) else starts
    groups = [rows[start:end] for start, end in pairwise(sorted({0, *starts, len(rows)}))]
    return _rejoin(prompt, groups) if repeats else groups


def _changes(texts: list[str]) -> set[int]:
    """Where a text differs from the last one above it."""
    filled = [(-1, ""), *((place, text) for place, text in enumerate(texts) if text)]
    return {place for (_, above), (place, text) in pairwise(filled) if text != above}


def _rejoin(prompt: Column, groups: list[list[Row]]) -> list[list[Row]]:
    """Bring together the rows of a question that sorting the sheet has scattered."""
    parts: dict[str, list[list[Row]]] = defaultdict(list)
    for group in groups:
        parts[simplify(_first(group, [prompt]))].append(group)
    joined = []
    for same in parts.values():
        scattered = any(len(part) == 1 for part in same)
        joined += [[row for part in same for row in part]] if scattered else same
    return sorted(joined, key=lambda group: group[0].number)


def _one_option_a_row(header: Header, prompt: Column, groups: list[list[Row]]) -> list[Entry]:
    if all(len(group) == 1 for group in groups):
        return _options_in_one_cell(header, prompt, [row for (row,) in groups])
    key = header.keys[:1]
    flags = _flag_meanings([row for group in groups for row in group], key)
    # An explanation that differs between a question's rows is each option's own.
    is_per_option = any(
        len({_first([row], header.explanations) for row in group} - {""}) > 1 for group in groups
    )
    remarks = header.explanations if is_per_option else list(header.feedback.values())
    entries = []
    for group in groups:
        entry = _entry(header, prompt, group)
        entry.explanation = "" if is_per_option else entry.explanation
        marks = []
        for row in group:
            if option := _first([row], header.options):
                entry.options[len(entry.options) + 1] = option
                entry.feedback[len(entry.options)] = _first([row], remarks)
            marks.append((len(entry.options) if option else 0, _first([row], key)))
        if flags and entry.options:
            _mark(entry, marks, flags)
        elif keys := dict.fromkeys(mark for _, mark in marks if mark):
            entry.keys = {key[0]: "\n".join(keys)}
        if len({simplify(cell(row, prompt.index)) for row in group} - {""}) > 1:
            entry.fault = gettext(
                "starts a question whose rows share a number but word it differently"
            )
        entries.append(entry)
    return entries


def _options_in_one_cell(header: Header, prompt: Column, rows: list[Row]) -> list[Entry]:
    entries = [_entry(header, prompt, [row]) for row in rows]
    lists = split_column([_first([row], header.options) for row in rows])
    for entry, options in zip(entries, lists, strict=True):
        entry.options = dict(enumerate(options, 1))
        if len(options) == 1 and "," in options[0]:
            entry.fault = gettext("lists its options with commas; put a semicolon between them")
        elif len(options) == 1 and _points_past(entry):
            entry.fault = gettext("does not part its options; put a semicolon between them")
    return entries


def _points_past(entry: Entry) -> bool:
    """A letter or a position chooses among several options, so one alone is no answer to type."""
    labels = [key for key in entry.keys.values() if re.fullmatch(r"\(?[A-Ja-j1-9][.)]?", key)]
    is_typed = declared_type(entry.type) == "short_answer"
    return not (is_typed or all(by_text(key, entry.options) for key in labels))
