"""CSV, with whichever separator the teacher's spreadsheet uses."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import refusals
from teachers_aid.reading.characters import decode
from teachers_aid.reading.sheets.workbook import MAX_CELLS, GridBuilder, Workbook
from teachers_aid.storable import storable
from teachers_aid.translation import gettext as _

# In order of preference: the comma is the likeliest to be part of the text.
_SEPARATORS = "\t;,|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
# How a table copied from a chat arrives.
_FENCED = re.compile(r"```\w*\n(.*)```", re.DOTALL)
# How exports stop Excel from dropping leading zeros.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_END = "\0"


def read_delimited(file: Attachment, workbook: Workbook) -> None:
    text = re.sub(r"\r\r\n|\r\n?", "\n", storable(decode(file.data)))
    if fenced := _FENCED.fullmatch(text.strip()):
        text = fenced[1]
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise refusals.too_large(file.name, _("%(limit)s cells") % {"limit": f"{MAX_CELLS:,}"})
    sheet = GridBuilder(workbook, "")
    # An open quotation mark would swallow the rest of the file, and so this last line too.
    lines = chain(StringIO(text), [_END])
    number = 0
    try:
        for number, cells in enumerate(_records(lines, separator), 1):
            if cells == [_END]:
                break
            if cells and cells[-1].endswith(_END):
                raise _unclosed(file, number)
            sheet.add_row(number, [_shown(cell) for cell in cells])
    except csv.Error as error:
        raise _unclosed(file, number + 1) from error
    sheet.finish()


def _records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _shown(cell: str) -> str:
    return match[1] if cell[:1] == "=" and (match := _TEXT_FORMULA.fullmatch(cell)) else cell


def _fit(text: str, separator: str) -> int:
    """The right separator splits most rows, splits them alike, and leaves no stray quotes."""
    reader = _records(StringIO(text[:100_000]), separator)
    rows = list(islice(filter(None, reader), 500))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    strays = sum(any(cell.count('"') % 2 for cell in row) for row in rows)
    if not widths:
        return 0
    return 1 + 2 * (widths.total() + max(widths.values()) - strays)


def _unclosed(file: Attachment, row: int) -> ReadError:
    return ReadError(
        _(
            "%(name)s is cut off, or row %(row)s opens a quotation mark that is "
            "never closed; correct that row or save the file again."
        )
        % {"name": file.name, "row": row}
    )
