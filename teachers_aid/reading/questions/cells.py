"""What one cell may hold beside its text: several options, or the mark of a key."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from teachers_aid.reading.questions.labels import OWN_LABEL, own_labels
from teachers_aid.reading.questions.vocabulary import TICKS
from teachers_aid.storable import storable

INLINE_LABEL = re.compile(r"(?<=\s)(?=\(?[B-Jb-j][.)]\s)")
_SEPARATORS = "\n|;；؛"
_ONE_NUMBER = re.compile(r"\D?\d+,\d+\D?|\D?\d{1,3}(?:,\d{3})+\D?")
_MAX_LIST_CHARS = 5_000
_WORD = r"[(\[](?:\*|correct(?: answer)?|right|key)[)\]]"
# Before an option √ is a root, and f(x) is a function.
_BEFORE = rf"\*|[{TICKS.replace('√', '')}]\ufe0f?|{_WORD}|[(\[]x[)\]](?=\s)"
_AFTER = rf"\*|[{TICKS}]\ufe0f?|{_WORD}|(?<=\s)[(\[]x[)\]]"
MARKED = [
    re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for pattern in (r"\*\*?([^*]+)\*\*?", rf"(?:{_BEFORE})(.+)", rf"(.+)(?:{_AFTER})")
]
# Here and there, these are `*args`, the grade A* or "Starboard (right)".
MAY_BE_TEXT = re.compile(r"\*|\((?:right|key)\)", re.IGNORECASE)


def marked_side(questions: Sequence[Sequence[str]]) -> re.Pattern[str] | None:
    """How these questions' options mark their keys, if they do: `*Paris` or `Paris ✓`.

    A sheet marks on one side, so that `SELECT *` stays an option where keys start with a star.
    """
    texts = [text for options in questions for text in options]
    sides = Counter(side for text in texts for side in MARKED if side.fullmatch(text))
    if not sides:
        return None
    side = sides.most_common(1)[0][0]
    if sides[side] == len(texts):  # Bullets.
        return None
    marked = sum(any(map(side.fullmatch, options)) for options in questions)
    is_doubtful = all(MAY_BE_TEXT.search(text) for text in texts if side.fullmatch(text))
    return None if is_doubtful and marked < sum(map(bool, questions)) / 2 else side


def split_options(text: str, usual: str = "\n") -> list[str]:
    """The options that share one cell. A comma is too common in an answer to split on."""
    if listed := _as_list(text) or split_at_labels(text):
        return listed
    for separator in (usual, *_SEPARATORS):
        if separator in text:
            return [part.strip() for part in text.split(separator) if part.strip()]
    parts = INLINE_LABEL.split(text) if re.match(r"\(?[Aa][.)]\s", text) else [text]
    return [part.strip(" ,") for part in parts if part]


def split_at_labels(text: str) -> list[str]:
    """In the labels' order: "A) … C) …" may stand over "B) … D) …", and an option may wrap."""
    found = list(OWN_LABEL.finditer(text))
    if not found or found[0].start():
        return []
    kind = re.compile(r"\d" if found[0][1].isdigit() else r"\D")
    starts = [label.start() for label in found if kind.match(label[1])]
    parts = dict(enumerate(text[start:end] for start, end in pairwise([*starts, len(text)])))
    labels = own_labels(parts)
    ordered = [parts[place] for place in sorted(labels, key=labels.__getitem__)]
    return [re.sub(r"\s/$", "", part.strip()).rstrip(" \n,;|") for part in ordered]


def split_column(texts: Sequence[str]) -> list[list[str]]:
    """Each cell's options. Commas or slashes part them only where every cell has nothing else
    to do it, and then only in cells that they part into as many options as most others.
    """
    separator = max(_SEPARATORS, key=lambda each: sum(each in text for text in texts))
    lists = [split_options(text, separator) for text in texts]
    if any(len(parts) > 1 for parts in lists):
        return lists
    weakly = [_split_weakly(text) for text in texts]
    counts = Counter(len(parts) for parts in weakly if len(parts) > 1)
    usual = [count for count, cells in counts.items() if cells > counts.total() / 2]
    return [new if len(new) in usual else old for new, old in zip(weakly, lists, strict=True)]


def _split_weakly(text: str) -> list[str]:
    """At a sign that answers hold too: "1,000, 2,000", "1,5 / 2,5". Two such signs tell nothing."""
    signs = [sign for sign in (", ", " / ") if sign in text]
    has_numbers = _ONE_NUMBER.fullmatch(text) or (" " in text and re.search(r"\d,\d", text))
    if len(signs) > 1 or (has_numbers and not signs):
        return [text]
    parts = re.split(signs[0] if signs else "[,，、،]", text)
    return [part.strip() for part in parts if part.strip()]


def _as_list(text: str) -> list[str]:
    """A list as JSON or Python writes it, which is how a database's export holds options."""
    if not re.match(r"""\[\s*["']""", text) or len(text) > _MAX_LIST_CHARS:
        return []
    try:
        items = ast.literal_eval(text.replace("\\/", "/"))
        # JSON writes an emoji as two halves.
        texts = [item.encode("utf-16", "surrogatepass").decode("utf-16") for item in items]
        return [text for item in texts if (text := storable(item).strip())]
    except (ValueError, SyntaxError, TypeError, AttributeError, MemoryError, RecursionError):
        return []
