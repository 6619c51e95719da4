"""Finds a page's tables, by their rules or by the gaps between their columns."""

from __future__ import annotations

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress, pairwise, takewhile

from teachers_aid.reading import typed
from teachers_aid.reading.pdf.lines import HYPHEN, Line, PageText, Word
from teachers_aid.reading.pdf.objects import Box
from teachers_aid.reading.pdf.rules import SLACK, Rule, Rules, distinct

# Rows of cells of words.
Table = list[list[list[Word]]]
# Words on one baseline, from the left.
Row = list[Word]

# More is a column of the page's layout.
_MOST_WORDS_IN_A_CELL = 400
_MOST_CELLS = 5000
# Of a page's height. A rule above it underlines the page's header.
_HEADER = 0.12
# In multiples of the type size.
_GAP = 0.85
_BULLETS = frozenset("•◦▪▫‣⁃●○■□►▸➢➤❖")


def with_tables(
    lines: list[Line], text: PageText, rules: Rules, page: Box, last: Line | None
) -> list[Line]:
    """The page's lines, with one for each row of a table. The page before ended in `last`."""
    tables: list[Table] = []
    taken: set[Word] = set()
    for table in _candidates(lines, text, rules, taken):
        table = [[[word for word in cell if word not in taken] for cell in row] for row in table]
        if _holds_data(table):
            tables.append(table)
            taken.update(word for row in table for cell in row for word in cell)
    under_header = [rule for rule in rules.across if rule.at < page.top - _HEADER * page.height]
    if last and (rest := _rest_of_table(last, text, under_header, taken)):
        tables.append(rest)
        taken.update(word for row in rest for cell in row for word in cell)
    if not tables:
        return lines
    lines = text.lines(text.spans_without(taken))
    for table in sorted(tables, key=_top, reverse=True):
        rows = [_row(cells, text) for cells in table if any(cells)]
        columns = zip(*table, strict=True)
        edges = tuple(min((w.left for cell in each for w in cell), default=0) for each in columns)
        for row in rows:
            row.edges = edges
        box = Box(rows[0].left, rows[-1].y, max(row.right for row in rows), rows[0].y)
        above = [
            (line.y, -index)
            for index, line in enumerate(lines)
            if line.y > box.top and line.left < box.right and line.right > box.left - 100
        ]
        at = 1 - min(above)[1] if above else 0
        lines[at:at] = rows
    return lines


def _candidates(
    lines: list[Line], text: PageText, rules: Rules, taken: set[Word]
) -> Iterator[Table]:
    """The surest first, and a table in a cell before the one around it."""
    for grid in sorted(rules.grids(), key=lambda grid: max(r.end - r.start for r in grid.across)):
        yield _in_grid(grid, text)
    yield from _between_rules(rules, text, taken)
    for box in _side_by_side(lines):
        yield from _without_rules(_baselines([w for w in text.words_in(box) if w not in taken]))


def _rest_of_table(last: Line, text: PageText, rules: list[Rule], taken: set[Word]) -> Table:
    """A row or two, often with empty cells, show no columns. Those of the page before do."""
    gaps = [edge - SLACK for edge in last.edges[1:]]
    under = [r for r in rules if 0 < r.start < gaps[-1] < last.right < r.end + SLACK]
    if gaps != sorted(gaps) or not under:
        return []
    table: Table = []
    top = math.inf
    for rule in sorted(under, reverse=True):
        if not taken.isdisjoint(words := text.words_in(Box(0, rule.at, rule.end, top))):
            return table if table[1:] else []
        rows = _baselines(words)
        fitting = list(takewhile(lambda row: _keeps_to(row, gaps, last.size), reversed(rows)))
        # Over the first row stands the page's header.
        steps = pairwise([rule.at, *(row[0].y for row in fitting)])
        count = len(list(takewhile(lambda step: step[1] - step[0] < 4 * last.size, steps)))
        cells = _cells(rows[len(rows) - count :], gaps)
        if table and (count < len(rows) or not any(cells[1:])):
            break
        table += [cells] * any(cells[1:])
        if not table and len(rows) > 2:
            break
        top = rule.at
    return table


def _keeps_to(row: Row, gaps: list[float], size: float) -> bool:
    """Whether a line has the table's type, and does not run across its columns."""
    runs_on = (b.left - a.right < _GAP * a.size for a, b in pairwise(row))
    spans = [(word.left, word.right) for word in row]
    spans += compress(((a.left, b.left) for a, b in pairwise(row)), runs_on)
    is_across = any(left < gap < right for left, right in spans for gap in gaps)
    return not is_across and max(word.size for word in row) < 1.1 * size


def _top(table: Table) -> float:
    return max(word.y for row in table for cell in row for word in cell)


def _holds_data(table: Table) -> bool:
    filled = [sum(map(bool, row)) for row in table if any(row)]
    is_layout = any(len(cell) > _MOST_WORDS_IN_A_CELL for row in table for cell in row)
    return not is_layout and 2 * sum(count > 1 for count in filled) >= max(len(filled), 1)


def _in_grid(grid: Rules, text: PageText) -> Table:
    ends = min(rule.start for rule in grid.across), max(rule.end for rule in grid.across)
    # A table that a page break cuts may have no rule at its top or its foot.
    reach = min(rule.start for rule in grid.down), max(rule.end for rule in grid.down)
    xs = distinct([*(rule.at for rule in grid.down), *ends])
    ys = distinct([*(rule.at for rule in grid.across), *reach])
    if len(xs) < 3 or len(xs) * len(ys) > _MOST_CELLS:
        return []
    table: Table = [[[] for _ in xs[1:]] for _ in ys[1:]]
    down = [[rule for rule in grid.down if abs(rule.at - x) <= SLACK] for x in xs]
    across = [[rule for rule in grid.across if abs(rule.at - y) <= SLACK] for y in ys]
    for word in text.words_in(Box(xs[0], ys[0], xs[-1], ys[-1])):
        x, y = min(word.left + word.size / 4, word.right), word.y + word.size / 4
        column, row = bisect(xs, x, 1, len(xs) - 1) - 1, bisect(ys, y, 1, len(ys) - 1) - 1
        # A merged cell has its text in its first place.
        while column and not _is_ruled(down[column], y):
            column -= 1
        while row + 2 < len(ys) and not _is_ruled(across[row + 1], x):
            row += 1
        table[row][column].append(word)
    return table[::-1]


def _is_ruled(rules: list[Rule], along: float) -> bool:
    return any(rule.start <= along <= rule.end for rule in rules)


def _between_rules(rules: Rules, text: PageText, taken: set[Word]) -> Iterator[Table]:
    """Rules of one length, over and under a header and then under the rows."""
    alike = defaultdict(list)
    for rule in sorted(rules.across, reverse=True):
        alike[round(rule.start / 6), round(rule.end / 6)].append(rule)
    for group in alike.values():
        top = group[0]
        # A header is often a band of colour, with no rule over it.
        over = (b for b in rules.shaded if b.has(top.start + 5, top.at + SLACK) and b.height < 60)
        group[:0] = [top._replace(at=max(box.top for box in boxes))] if (boxes := [*over]) else []
        if len(group) < 3:
            continue
        areas = (Box(low.start, low.at, low.end, high.at) for high, low in pairwise(group))
        words = [text.words_in(box) for box in areas]
        bands = [] if all(map(taken.issuperset, words)) else list(map(_baselines, words))
        while bands:
            count = 1
            while count < len(bands) and _gaps([r for band in bands[: count + 1] for r in band]):
                count += 1
            run, bands = bands[:count], bands[count:]
            if count > 1 and 0 < len(run[0]) <= 3:
                gaps = _finest_gaps([row for band in run for row in band])
                is_each_ruled = count > 2 and max(map(len, run)) <= 8
                body = run[1:] if is_each_ruled else [r for b in run[1:] for r in _rows(b, gaps)]
                yield [_cells(rows, gaps) for rows in (run[0], *body)]


def _side_by_side(lines: list[Line]) -> Iterator[Box]:
    """Stretches of the page in which line after line has another beside it, or wide gaps."""
    levels = defaultdict(list)
    for line in lines:
        levels[round(line.y)].append(line)
    split = sorted(y for y, level in levels.items() if len(level) > 1 or level[0].cells[1:])
    if len(split) > 1:
        size = levels[split[0]][0].size
        left, right = min(line.left for line in lines), max(line.right for line in lines)
        yield Box(left - 1, split[0] - 8 * size, right + 1, split[-1] + 3 * size)


def _without_rules(rows: list[Row]) -> Iterator[Table]:
    start = 0
    while start < len(rows):
        stop, columns = start + 1, len(_gaps(rows[start : start + 1]))
        while columns and stop < len(rows) and _goes_on(rows[start : stop + 1], columns):
            stop += 1
        gaps = _gaps(rows[start:stop])
        table = [_cells(group, gaps) for group in _rows(rows[start:stop], gaps)] if gaps else []
        is_table = len(table) > 2 and _reads_as_table(table, gaps)
        if is_table:
            yield table
        start = stop if is_table or stop - start > 8 else start + 1


def _goes_on(rows: list[Row], columns: int) -> bool:
    above, last = rows[-2][0], rows[-1][0]
    is_near = above.y - last.y < 3 * last.size and abs(above.size - last.size) < 0.25 * last.size
    gaps = _gaps(rows)
    # A line that only reaches into the first column, and follows a gap, starts the next paragraph.
    is_apart = gaps and rows[-1][-1].right < gaps[0] and above.y - last.y > 1.5 * last.size
    return is_near and len(gaps) >= columns and not is_apart


def _reads_as_table(table: Table, gaps: list[float]) -> bool:
    """Neither a list with its labels, nor columns of prose."""
    level = (a and b and abs(a[0].y - b[0].y) < 1 and len(a) < 12 for a, b, *_ in table)
    if sum(map(bool, level)) < 0.75 * len(table):
        return False
    columns = [[word for row in table for word in row[at]] for at in range(len(gaps) + 1)]
    widths = [max(w.right for w in words) - min(w.left for w in words) for words in columns]
    firsts = [" ".join(word.text for word in row[0]) for row in table]
    labels = sum(bool(typed.list_item(f"{f} A") or typed.section_depth(f"{f} A")) for f in firsts)
    if labels > len(table) / 2 and (len(gaps) == 1 or labels == len(table)):
        return False
    if labels > len(table) / 2:  # They hang beside the first of the page's columns.
        del widths[0]
    return min(widths) < 0.6 * max(widths) or max(widths) < 12 * columns[0][0].size


def _baselines(words: list[Word]) -> list[Row]:
    rows: list[Row] = []
    for word in sorted(words, key=lambda word: -word.y):
        if not rows or rows[-1][0].y - word.y > 0.5 * max(word.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(word)
    return [sorted(row, key=lambda word: word.left) for row in rows]


def _gaps(rows: list[Row]) -> list[float]:
    """The middles of the strips that run down through all rows, and are wider than a space."""
    words = sorted((word for row in rows for word in row), key=lambda word: word.left)
    gaps, reach, only_bullets = [], words[0].right if words else 0, True
    for word in words:
        if word.left - reach > _GAP * word.size and not only_bullets:
            gaps.append((reach + word.left) / 2)
            only_bullets = True
        reach = max(reach, word.right)
        only_bullets &= word.text in _BULLETS or "\uf000" <= word.text < "\uf100"
    return gaps


def _finest_gaps(rows: list[Row]) -> list[float]:
    """A cell that spans columns closes their gap in its own row only."""
    counts = [len(_gaps([row])) for row in rows]
    fullest = [row for row, count in zip(rows, counts, strict=True) if count == max(counts)]
    return max(_gaps(rows), _gaps(fullest) if len(fullest) > 2 else [], key=len)


def _rows(baselines: list[Row], gaps: list[float]) -> list[list[Row]]:
    """Which baselines make one row, where no rule says."""
    steps = [above[0].y - row[0].y for above, row in pairwise(baselines)]
    is_spaced = bool(steps) and max(steps) > 1.2 * min(steps) > 0
    groups = [[row] for row in baselines[:1]]
    for row, step in zip(baselines[1:], steps, strict=True):
        cells = _cells([row], gaps)
        starts = [cell[0].text for cell in cells if cell]
        was_capital = any(
            not cell[0].text[0].islower() for cell in _cells(groups[-1], gaps)[:1] if cell
        )
        runs_on = not cells[0] or len(starts) == 1 or (was_capital and starts[0][0].islower())
        if runs_on and not (is_spaced and step > 1.2 * min(steps) and cells[0]):
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups


def _cells(rows: list[Row], gaps: list[float]) -> list[list[Word]]:
    cells: list[list[Word]] = [[] for _ in range(len(gaps) + 1)]
    for row in rows:
        reach, column = -math.inf, 0
        for word in row:
            column = bisect(gaps, word.left) if word.left - reach > _GAP * word.size else column
            cells[column].append(word)
            reach = word.right
    return cells


def _row(cells: list[list[Word]], text: PageText) -> Line:
    lines = [text.lines(text.spans_of(cell)) for cell in cells]
    texts = tuple(map(_cell_text, lines))
    words = [word for cell in cells for word in cell]
    left, right = min(word.left for word in words), max(word.right for word in words)
    shown = [line for cell in lines for line in cell]
    size, bold = max(word.size for word in words), all(line.bold for line in shown)
    row = Line(
        " ".join(" ".join(texts).split()) or " ",
        left,
        right,
        max(w.y for w in words),
        round(size, 1),
        bold,
    )
    row.cells, row.is_row = texts, True
    row.mark = next((line.mark for line in shown if line.mark), "")
    return row


def _cell_text(lines: list[Line]) -> str:
    """A newline parts paragraphs and the items of a list."""
    edge = max((line.right for line in lines), default=0)
    pieces = [line.text for line in lines[:1]]
    for above, line in pairwise(lines):
        room = edge - above.right > (len(line.text.partition(" ")[0]) + 2) * 0.6 * line.size
        is_new = typed.list_item(line.text) or above.y - line.y > 1.7 * line.size or room
        gap = "\n" if is_new else typed.gap_between(above.text, line.text)
        pieces += ["" if above.text.endswith(HYPHEN) else gap, line.text]
    return "".join(pieces)
