"""LaTeX in Markdown, which must reach a maths renderer with its backslashes and stars."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline

# As in pandoc, so that "$5 and $10" is no formula.
_INLINE = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\$(?![\s$])[^$\n]{1,500}(?<![\s\\])\$(?!\d)"
    r"|\\\((?P<round>(?:(?!\\\().){1,500}?)\\\)|\\\[(?P<square>(?:(?!\\\[).){1,2000}?)\\\]",
    re.DOTALL,
)
# Converters also put a backslash before ordinary brackets: "\[1\]", "\(see below\)".
_READS_AS_MATHS = re.compile(r"\\[a-zA-Z{]|[\^=<>+]|(?<![a-zA-Z]{2})_|\w \* \w")
_READS_AS_MARKDOWN = re.compile(r"\*\*|\]\(|`|</|&\w+;|(?<!\\)\\[_*]|\\\\[{},;!]")
_ENDS = {"$$": "$$", "\\[": "\\]"}
_ENVIRONMENT = re.compile(r"\\begin\{(\w+\*?)\}")
_MOST_LINES = 100


def keep_maths(parser: MarkdownIt) -> None:
    """A plugin that gives formulas, delimiters and all, as `math_inline` and `math_block`."""
    parser.inline.ruler.before("escape", "math_inline", _inline)
    parser.block.ruler.before("fence", "math_block", _block, {"alt": ["paragraph"]})


def inert(formula: str) -> str:
    """LaTeX ignores the space that keeps `a<b` from opening a tag."""
    return re.sub(r"<(?=[A-Za-z/!?])|\](?=[(:])", r"\g<0> ", formula)


def formulas_in(text: str) -> Iterator[re.Match[str]]:
    """In plain text, with their delimiters."""
    return filter(_is_formula, _INLINE.finditer(text))


def _is_formula(match: re.Match[str]) -> bool:
    if _READS_AS_MARKDOWN.search(match[0]):
        return False
    if (inside := match["round"] or match["square"]) and not _READS_AS_MATHS.search(inside):
        return bool(match["round"]) and len(inside.strip()) == 1 and inside.strip().isalpha()
    return True


def _inline(state: StateInline, silent: bool) -> bool:
    match = _INLINE.match(state.src, state.pos, state.posMax)
    if match is None or not _is_formula(match):
        return False
    if not silent:
        state.push("math_inline", "", 0).content = match[0]
    state.pos = match.end()
    return True


def _block(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    def line(number: int) -> str:
        return state.src[
            state.bMarks[number] + state.tShift[number] : state.eMarks[number]
        ].rstrip()

    opening = line(first)
    environment = _ENVIRONMENT.match(opening)
    end = f"\\end{{{environment[1]}}}" if environment else _ENDS.get(opening[:2])
    if end is None or end in opening[2:] or state.is_code_block(first):
        return False
    for last in range(first + 1, min(stop, first + _MOST_LINES)):
        if not line(last) or state.sCount[last] < state.blkIndent:
            return False
        if line(last).endswith(end):
            if not silent:
                lines = map(line, range(first, last + 1))
                state.push("math_block", "", 0).content = "\n".join(lines)
                state.line = last + 1
            return True
    return False
