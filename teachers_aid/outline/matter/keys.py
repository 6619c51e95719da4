"""A handbook's review questions, where they show their keys."""

from __future__ import annotations

import re
from collections.abc import Iterator

from teachers_aid.outline.matter import pieces
from teachers_aid.outline.matter.survey import Survey
from teachers_aid.reading.document import Section
from teachers_aid.reading.questions.papers.grammar import heads_keys, narrow
from teachers_aid.reading.questions.papers.paper import Paper
from teachers_aid.reading.questions.workbooks import shows_keys
from teachers_aid.reading.sheets.workbook import Grid, Row

_ASKS = re.compile(r"[?？؟]\W{0,4}$|(?:\\?_){3}|^\W{0,8}[bб]\\?[.)）] |[☐☒]", re.I | re.MULTILINE)
_LISTED_KEY = re.compile(
    r"(?:^|[\s,;|])Q?\d{1,3}[\s.):=|–-]+\(?(?:[A-J](?!\s?\w)|[a-j](?:\)|\.?$))"
)
_CELL_EDGE = re.compile(r" ?(?<!\\)\| ?")
_LONGEST_NAME = 6
_ROWS_JUDGED = 20


def take_keys(survey: Survey) -> None:
    for index, section in enumerate(survey.sections):
        if _is_a_list_of_keys(survey, index):
            survey.take_section(pieces.KEYS, index)
        elif _may_have_questions(section):
            free = survey.free(index)
            survey.take_passages(pieces.KEYS, index, [n for n in _keyed(section) if n in free])
        # A sheet that is taught from has been judged already.
        for table in () if survey.document.kind == "sheet" else _keyed_tables(section):
            free = survey.free(index)
            survey.take_passages(pieces.KEYS, index, [n for n in table if n in free])


def _is_a_list_of_keys(survey: Survey, index: int) -> bool:
    name = survey.name(index)
    if not name or len(name.split()) > _LONGEST_NAME or not heads_keys(name):
        return False
    lines = [narrow(survey.words(index, number)) for number in survey.free(index)]
    keys = sum(len(_LISTED_KEY.findall(line)) for line in lines)
    return keys > 1 and 3 * keys >= len(lines)


def _may_have_questions(section: Section) -> bool:
    """Reading a section as a paper takes much longer than this."""
    texts = [each.text for each in section.passages if each.kind in ("paragraph", "list_item")]
    return any(map(_ASKS.search, texts))


def _keyed_tables(section: Section) -> Iterator[list[int]]:
    """The passages of each table with a question and its key to a row."""
    tables: list[list[int]] = []
    for number, passage in enumerate(section.passages):
        if passage.kind == "table_row" and tables and tables[-1][-1] == number - 1:
            tables[-1].append(number)
        elif passage.kind in ("table_header", "table_row"):
            tables.append([number])
    for table in tables:
        lines = (section.passages[number].text.split("\n")[0] for number in table[:_ROWS_JUDGED])
        rows = [Row(number, _CELL_EDGE.split(line)[1:-1]) for number, line in enumerate(lines, 1)]
        rows = [row for row in rows if "".join(row.cells).strip()]
        if rows and shows_keys(Grid("", rows)):
            yield table


def _keyed(section: Section) -> list[int]:
    """The passages of each question whose key is marked on it, or stands after it."""
    from teachers_aid.reading.questions.papers.sources import lines_of  # It imports lxml.

    places: set[int] = set()
    for lines in Paper(lines_of(section)).telling_lines():
        own = [line.number for line in lines]
        places.update(range(min(own), max(own) + 1))
    return sorted(places)
