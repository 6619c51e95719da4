"""Gives each part of a question a line of its own, however the page was laid out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby

from teachers_aid.reading.questions.papers import grammar
from teachers_aid.reading.questions.papers.grammar import BULLETS, DIGITS, Label, narrow
from teachers_aid.reading.questions.papers.key_lists import table_as_list
from teachers_aid.reading.questions.papers.lines import Line
from teachers_aid.reading.questions.vocabulary import TICKS, UNSPACED

_WORD_START = re.compile(rf"(?<=\s)(?=\S)|(?<=[{UNSPACED}])(?=[A-J][.、])")
_LAST_KEY = re.compile(
    r"(?<=\s)(?=[(\[]?(?:Correct [Aa]nswer|[^\W\d_]{2,12}) ?: ?\(?[A-Ja-j][.)\]]?$)"
)
_FIRST_LABEL = re.compile(r"\W?[Aa][.)]?")
_NAMED = re.compile(r"(?i)(?:option|choice) ([a-j]):?|question:?")
_BARE_LABEL = re.compile(r"([A-J]|\d{1,3})[ \t]+(?=\S)")
# How many lines an option may wrap to.
_WRAPPED = 3
_LONGEST_ROW = 600


def one_to_a_line(lines: Sequence[Line]) -> list[Line]:
    flat: list[Line] = []
    for is_table, group in groupby(lines, key=lambda line: bool(line.cells)):
        run = list(group)
        flat += _table(run) if is_table else _keys_across(run)
    flat = _punctuated(_unnested(flat))
    result: list[Line] = []
    for line, following in zip(flat, [*flat[1:], Line("")], strict=False):
        key = None if line.is_code else _LAST_KEY.search(text := narrow(line.text))
        if key and grammar.role_of(text[key.end() :]) and not _is_only_a_key(text):
            line, *last = line.split(key.end())
        else:
            last = []
        result += [*_side_by_side(line, following), *last]
    return result


def _is_only_a_key(text: str) -> bool:
    """A line that says nothing else, whether or not its number in a list of keys leads it."""
    start = grammar.start_of_question(text)
    return bool(grammar.role_of(text[start.end :].lstrip() if start else text))


def _keys_across(lines: list[Line]) -> Iterator[Line]:
    """A row of numbers over a row of letters is a table, though only spaces lay it out."""
    at = 0
    while at < len(lines):
        pair, keys = lines[at : at + 2], []
        if re.fullmatch(r"(?:\w+\.?\s+)?\d+(?:\s+\d+){2,}", pair[0].text):
            rows = [replace(x, cells=[[Line(word)] for word in x.text.split()]) for x in pair]
            keys = table_as_list(rows) if len({len(row.cells) for row in rows}) == 1 else []
        yield from keys or pair[:1]
        at += 2 if keys else 1


def _unnested(lines: list[Line]) -> list[Line]:
    """A bullet with options nested under it is their question."""
    kept = []
    for at, line in enumerate(lines):
        below = lines[at + 1 : at + 3]
        if len(below) == 2 and line.depth < below[0].depth == below[1].depth and not line.is_code:
            own, *others = (grammar.label_of_option(narrow(x.text)) for x in (line, *below))
            if own and own.alphabet == BULLETS and not own.is_box and all(others):
                line = replace(line.part(own.end), after_gap=True)
        kept.append(line)
    return kept


def _punctuated(lines: list[Line]) -> list[Line]:
    """Examining boards print "1 Which…" over "A Venus", "B Mars" and "C Saturn"."""
    labels = [None if x.is_code else _BARE_LABEL.match(x.text) for x in lines]
    places: list[int] = []
    run: list[int] = []
    number, numbered = 1, None
    for at, label in enumerate(labels):
        if label is None:
            continue
        if run and label[1] == chr(ord("A") + len(run)) and at - run[-1] <= _WRAPPED:
            run.append(at)
            places += run if len(run) == 3 else [at] * (len(run) > 3)
            if len(run) == 3 and numbered is not None:
                places.append(numbered)
                number, numbered = number + 1, None
        elif label[1] == "A":
            run = [at]
        elif label[1] == str(number) and numbered is None:
            numbered = at
    lines = list(lines)
    for at in places:
        end = len(lines[at].text.split()[0])
        lines[at] = lines[at].part(0, end).then(lines[at].part(end), ". ")
    return lines


def _table(rows: Sequence[Line]) -> Iterator[Line]:
    if keys := table_as_list(rows):
        yield from keys
        return
    filled = [_ticked([list(cell) for cell in row.cells if cell]) for row in rows]
    for cells, below in zip(filled, [*filled[1:], []], strict=True):
        leads_options = bool(below and _FIRST_LABEL.fullmatch(below[0][0].text))
        if cells[1:] and len(cells[0]) == 1:
            cells[0] = [_with_colon(cells[0][0])]
        if not (leads_options or any(_is_part(line) for cell in cells for line in cell)):
            texts = (reduce(Line.then, cell) for cell in cells)
            yield reduce(lambda left, right: left.then(right, " | "), texts)
            continue
        for cell, following in zip(cells, [*cells[1:], None], strict=True):
            if following and len(cell) == 1 and _is_only_a_label(cell[0].text):
                following[0] = cell[0].then(following[0], "\t")
            else:
                yield from cell


def _with_colon(label: Line) -> Line:
    """The cell's edge does for one, after "Question", "Option A" or "Answer"."""
    if named := _NAMED.fullmatch(label.text):
        return replace(label, text=f"{named[1] or 'Question'}:", looks=())
    is_bare = label.text[-1].isalpha() and grammar.role_of(label.text) == (
        "answer",
        len(label.text),
    )
    return replace(label, text=f"{label.text}:", looks=()) if is_bare else label


def _ticked(cells: list[list[Line]]) -> list[list[Line]]:
    """An option's row may have a last column for a cross."""
    is_option = len(cells) == 3 and re.fullmatch(r"\(?[A-Ja-j][.)]?", cells[0][0].text)
    if not is_option or [line.text for line in cells[2]] not in ([mark] for mark in f"xX*{TICKS}"):
        return cells
    return [[replace(cells[0][0], text=f"*{cells[0][0].text}", looks=())], cells[1]]


def _is_part(line: Line) -> bool:
    text = narrow(line.text)
    if re.fullmatch(r"\*?[A-Ja-j]:?", text) or text.endswith("?") or grammar.role_of(text):
        return True
    return bool(grammar.label_of_option(text) or grammar.start_of_question(text)) or text in "☐☒☑"


def _is_only_a_label(text: str) -> bool:
    return bool(
        re.fullmatch(r"\W{0,2}(?:Q?\d{1,4}|[^\W\d]|Question(?=:))?[.):\]]?", text)
        or grammar.role_of(text)
    )


def _side_by_side(line: Line, following: Line) -> list[Line]:
    """Options in a row, after one another or after their question."""
    text = narrow(line.text)
    if (
        line.is_code
        or len(text) > _LONGEST_ROW
        or not re.search(r"(?:\s|[^ -~])\W?\w{0,3}[.)\]、☐☒☑□①-⑩]", text)
    ):
        return [line]
    starts = (0, *(word.end() for word in _WORD_START.finditer(text)))
    found = ((place, grammar.label_of_option(text[place:])) for place in starts)
    labels = [(at, x) for at, x in found if x and (x.is_box or x.alphabet != BULLETS)]
    below = grammar.label_of_option(narrow(following.text))
    for index, (place, first) in enumerate(labels[:3]):
        if place and (
            first.index
            or first.alphabet == DIGITS
            or (below and not below.index and below.alphabet == first.alphabet != BULLETS)
        ):
            continue
        places = _row(text, labels[index:], below)
        is_sure = not place or len(places) > 2 or text[:place].rstrip().endswith("?")
        if first.alphabet == BULLETS and place and text[place] in "[(":
            continue  # Gaps to fill, or code.
        if len(places) > 1 and is_sure and not grammar.role_of(text):
            return line.split(*filter(None, places))
    return [line]


def _row(text: str, labels: Sequence[tuple[int, Label]], below: Label | None) -> list[int]:
    (start, last), places = labels[0], [labels[0][0]]
    for place, label in labels[1:]:
        before = text[start + last.end : place]
        is_apart = before.endswith(("\t", "  "))
        is_next = label.index == last.index + 1 or (is_apart and label.index > last.index)
        if label.alphabet == BULLETS:
            is_next = is_apart or text[place] not in "[("
        elif (
            label.style != last.style
            or (below and below[:2] == label[:2])
            or (label.alphabet == DIGITS and not is_apart)
        ):
            continue
        if is_next and before.strip() and label.alphabet == last.alphabet:
            places.append(place)
            start, last = place, label
    return places
