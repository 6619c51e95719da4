"""Writing Markdown in which a file's own text stays text."""

from __future__ import annotations

import re

# Only what a renderer would act on: a model and a reviewer read this text too.
_ACTIVE = re.compile(
    r"[`*]|\\(?![^\W_])|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{1,32};)"
    r"|\](?=\()|~(?=~)|(?<=~)~"
)
_MAY_BE_ACTIVE = re.compile(r"[`*\\_&\]~<]")
# An entity, because not every renderer takes a backslash before it as an escape.
_TAG_START = re.compile(r"<(?=[A-Za-z/!?])")
# This would define a link, and vanish.
_DEFINITION = re.compile(r"""\[[^\]]+\]:\s*(?:\S+(?:\s+["'(].*)?|<.*)?$""")
_BLOCK_START = re.compile(r"\d{1,9}(?=[.)](?:\s|$))|(?=>|#{1,6}(?:\s|$)|[-+](?:\s|$)|[-=\s|:]+$)")
_PLAIN_LABEL = re.compile(r"\d{1,9}[.)]")
_SAFE_ADDRESS = re.compile(r"(?:https?|ftp|mailto|tel):|[^:]*(?:[/?#]|$)", re.IGNORECASE)


def is_safe_address(address: str) -> bool:
    return bool(_SAFE_ADDRESS.match(address))


def escape(text: str) -> str:
    if not _MAY_BE_ACTIVE.search(text):
        return text
    return _TAG_START.sub("&lt;", _ACTIVE.sub(r"\\\g<0>", text))


def guard_start(line: str) -> str:
    """Stop a line from opening a heading, a list or a quotation."""
    if _DEFINITION.match(line):
        return f"\\{line}"
    match = _BLOCK_START.match(line) if line else None
    return f"{match[0]}\\{line[match.end() :]}" if match else line


def paragraph(text: str) -> str:
    """Plain text, with its line breaks kept."""
    if text.isprintable() and "  " not in text:
        return guard_start(escape(text.strip()))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "  \n".join(guard_start(escape(line)) for line in lines if line)


def list_marker(label: str) -> str:
    """Markdown has only bullets and numbers, so a label such as "c." follows a bullet."""
    if not label:
        return "- "
    return f"{label} " if _PLAIN_LABEL.fullmatch(label) else f"- {escape(label)} "


def cells(texts: list[str]) -> list[str]:
    """Plain text, fit for the cells of a table."""
    row = "".join(texts)
    if row.isprintable() and not ("|" in row or "  " in row or _MAY_BE_ACTIVE.search(row)):
        return [text.strip() for text in texts]
    return [cell(escape(text)) for text in texts]


def cell(markdown: str) -> str:
    lines = (" ".join(line.split()) for line in markdown.splitlines())
    return "<br>".join(filter(None, lines)).replace("|", "\\|")


def inner_table(rows: list[list[str]]) -> str:
    """A table for the cell of another. Markdown has no such thing, but lets HTML through."""
    width = max(map(len, rows), default=0)
    padded = ([*row, *[""] * (min(width, 64) - len(row))] for row in rows if any(row))
    html = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in padded)
    return f"<table>{html}</table>" if html else ""


def table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_header(cells: list[str], width: int) -> str:
    return f"{table_row(cells + [''] * (width - len(cells)))}\n{table_row(['---'] * width)}"
