"""XML namespaces, spelled as lxml prefixes them to a tag, and the reading of plain values."""

from __future__ import annotations

from teachers_aid.reading.elements import Element

_OPEN = "http://schemas.openxmlformats.org"
A = f"{{{_OPEN}/drawingml/2006/main}}"
C = f"{{{_OPEN}/drawingml/2006/chart}}"
DGM = f"{{{_OPEN}/drawingml/2006/diagram}}"
M = f"{{{_OPEN}/officeDocument/2006/math}}"
MC = f"{{{_OPEN}/markup-compatibility/2006}}"
P = f"{{{_OPEN}/presentationml/2006/main}}"
PIC = f"{{{_OPEN}/drawingml/2006/picture}}"
R = f"{{{_OPEN}/officeDocument/2006/relationships}}"
W = f"{{{_OPEN}/wordprocessingml/2006/main}}"
WP = f"{{{_OPEN}/drawingml/2006/wordprocessingDrawing}}"
CX = "{http://schemas.microsoft.com/office/drawing/2014/chartex}"
V = "{urn:schemas-microsoft-com:vml}"

VAL = W + "val"


def attribute(parent: Element | None, path: str, name: str = VAL) -> str | None:
    """An attribute of the first element at the path, if there is one."""
    child = None if parent is None else parent.find(path)
    return None if child is None else child.get(name)


def integer(value: str | None, default: int = 0) -> int:
    try:
        return default if value is None else int(float(value))
    except (ValueError, OverflowError):
        return default


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def is_on(switch: Element | None) -> bool:
    """Word's switches are on when present, unless their value says otherwise."""
    return switch is not None and is_true(switch.get(VAL, "1"))
