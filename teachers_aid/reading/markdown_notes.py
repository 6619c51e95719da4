"""Speaker notes in slides that are written in Markdown, as a rule for its parser."""

from __future__ import annotations

import re

from markdown_it.rules_block import StateBlock

# Pandoc's and Quarto's fenced block. `::: note` is a remark for the reader, and stays.
_NAME = r"(?:notes|speaker(?:[-_]?notes?)?|presenter[-_]?notes?)"
_FENCED = re.compile(
    rf":{{3,}} *(?:{_NAME}|\{{(?:[^{{}}]* )?\.{_NAME}(?: [^{{}}]*)?\}})[ :]*", re.I
)
# In remark, notes run from this line to the end of their slide.
_REST_OF_SLIDE, _SLIDE_END = "???", "---"


def speaker_notes(state: StateBlock, line: int, last_line: int, silent: bool) -> bool:
    opening = _line(state, line)
    is_fenced = bool(_FENCED.fullmatch(opening))
    if not is_fenced and not (opening == _REST_OF_SLIDE and f"\n{_SLIDE_END}\n" in state.src):
        return False
    if state.is_code_block(line):
        return False
    if not silent:
        end = (_closing_fence if is_fenced else _slide_end)(state, line, last_line)
        state.push("notes_open", "aside", 1).attrSet("class", "notes")
        outer, state.lineMax = state.lineMax, end
        state.md.block.tokenize(state, line + 1, end)
        state.lineMax, state.line = outer, min(end + 1, last_line)
        state.push("notes_close", "aside", -1)
    return True


def _closing_fence(state: StateBlock, opening: int, last_line: int) -> int:
    depth = 0
    for line in range(opening, last_line):
        if (text := _line(state, line)).startswith(":::"):
            depth += 1 if text.strip(":") else -1
            if not depth:
                return line
    return last_line


def _slide_end(state: StateBlock, opening: int, last_line: int) -> int:
    lines = range(opening, last_line)
    return next((line for line in lines if _line(state, line) == _SLIDE_END), last_line)


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] : state.eMarks[line]].strip()
