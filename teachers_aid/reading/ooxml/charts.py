"""A chart as its title and a table of the values that it shows."""

from __future__ import annotations

from typing import NamedTuple

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.blocks import Block, Table, text_block
from teachers_aid.reading.ooxml.names import CX, A, C, attribute, integer, is_true
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.sheets.number_format import show_number

# More series than this go into a further table, so that sparse data cannot make a vast one.
_SERIES_PER_TABLE = 30

Points = dict[int, str]


class Series(NamedTuple):
    name: str
    categories: Points
    values: Points


def read_chart(part: Part) -> list[Block]:
    root = part.root
    title = _title(root.find("{*}chart/{*}title"))
    blocks: list[Block] = [text_block(f"Chart: {title}" if title else "Chart")]
    axes = [text for axis in root.iterfind(".//{*}plotArea/*/{*}title") if (text := _title(axis))]
    if axes:
        blocks.append(text_block(f"Axes: {'; '.join(axes)}"))
    groups: list[list[Series]] = []
    for series in _classic_series(root) + _newer_series(root):
        group = groups[-1] if groups else []
        shared = group and (not series.categories or series.categories == group[0].categories)
        if shared and len(group) < _SERIES_PER_TABLE:
            group.append(series)
        else:
            groups.append([series])
    return blocks + [_table(group) for group in groups]


def _title(title: Element | None) -> str:
    if title is None:
        return ""
    lines = ["".join(t.text or "" for t in line.iter(A + "t")) for line in title.iter(A + "p")]
    return " ".join(lines).strip() or title.findtext(".//{*}v") or ""


def _classic_series(root: Element) -> list[Series]:
    from_1904 = is_true(attribute(root, C + "date1904", "val"))
    found = []
    for number, series in enumerate(root.iter(C + "ser"), 1):
        name = " ".join(v.text or "" for v in series.iterfind(f"{C}tx//{C}v")) or f"Series {number}"
        categories = _points(series, ("cat", "xVal"), from_1904)
        found.append(Series(name, categories, _points(series, ("val", "yVal"), from_1904)))
        if sizes := _points(series, ("bubbleSize",), from_1904):
            found.append(Series(f"{name} (size)", categories, sizes))
    return found


def _points(series: Element, names: tuple[str, ...], from_1904: bool) -> Points:
    points: dict[int, list[str]] = {}
    for data in series.iterchildren(*(C + name for name in names)):
        code = data.findtext(f".//{C}formatCode")
        for point in data.iter(C + "pt"):
            text = _shown(point.findtext(C + "v") or "", point.get("formatCode", code), from_1904)
            points.setdefault(integer(point.get("idx")), []).append(text)
    # Categories in several tiers are stored from the innermost out.
    return {index: " ".join(reversed(tiers)) for index, tiers in points.items()}


def _newer_series(root: Element) -> list[Series]:
    """Waterfalls, histograms, treemaps and the like keep their data apart from their series."""
    names = {
        attribute(series, CX + "dataId", "val"): series.findtext(f"{CX}tx//{CX}v")
        for series in root.iter(CX + "series")
    }
    found = []
    for number, data in enumerate(root.iter(CX + "data"), 1):
        name = names.get(data.get("id")) or f"Series {number}"
        found.append(Series(name, _dimension(data, "strDim"), _dimension(data, "numDim")))
    return found


def _dimension(data: Element, name: str) -> Points:
    points: dict[int, list[str]] = {}
    for tier in data.iterfind(f"{CX}{name}/{CX}lvl"):
        for point in tier.iter(CX + "pt"):
            text = _shown(point.text or "", tier.get("formatCode"), False)
            points.setdefault(integer(point.get("idx")), []).append(text)
    return {index: " ".join(reversed(tiers)) for index, tiers in points.items()}


def _shown(value: str, code: str | None, from_1904: bool) -> str:
    """A cached number as the chart's sheet shows it. Text has no format."""
    try:
        return value if code is None else show_number(float(value), code, from_1904)
    except ValueError:
        return value


def _table(group: list[Series]) -> Table:
    categories = group[0].categories
    rows = [["", *(series.name for series in group)]]
    for index in sorted(set(categories).union(*(series.values for series in group))):
        label = categories.get(index, "" if categories else str(index + 1))
        rows.append([label, *(series.values.get(index, "") for series in group)])
    return Table([[[text_block(text)] for text in row] for row in rows])
