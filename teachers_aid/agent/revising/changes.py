"""What became of a passage, sentence by sentence and in a few words."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from teachers_aid.agent.revising.editions import Block
from teachers_aid.catalog.labels import counted
from teachers_aid.outline.text import fingerprint
from teachers_aid.text.markdown import plain
from teachers_aid.text.sentences import sentence_spans
from teachers_aid.text.words import excerpt, has_digit, words
from teachers_aid.translation import gettext as _

# More changed words than this are told as a rewording.
_FEW_WORDS = 6
_RULES = {"must", "not", "never", "no", "may", "shall", "should", "only", "always", "cannot"}


@dataclass(frozen=True)
class SentenceEdit:
    """Sentences as Markdown. One side is empty for what was added or removed."""

    old: str
    new: str
    # For an added sentence, the one beside it.
    neighbour: str = ""

    @cached_property
    def phrases(self) -> list[tuple[str, str]]:
        """The words that differ, each figure with its unit."""
        was, now = plain(self.old).split(), plain(self.new).split()
        found = []
        for tag, a, b, c, d in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
            if tag != "equal":
                ends = was[a:b][-1:] + now[c:d][-1:]
                reach = tag != "replace" or all(word[-1].isdigit() for word in ends)
                pair = (" ".join(was[a : b + reach]), " ".join(now[c : d + reach]))
                found.append((pair[0].strip(".,;:| "), pair[1].strip(".,;:| ")))
        return found

    @property
    def figures_gone(self) -> set[str]:
        return set(filter(has_digit, words(plain(self.old)))) - set(words(plain(self.new)))

    @property
    def is_of_substance(self) -> bool:
        """A figure, an obligation or a whole statement, as against a wording."""
        differing = set(words(plain(self.old))) ^ set(words(plain(self.new)))
        is_whole = not (self.old and self.new)
        return is_whole or any(has_digit(word) or word in _RULES for word in differing)

    def __str__(self) -> str:
        if not (self.old and self.new):
            pattern = _("New: %(text)s") if self.new else _("Removed: %(text)s")
            return pattern % {"text": excerpt(plain(self.new or self.old))}
        longest = max((len(side.split()) for pair in self.phrases for side in pair), default=0)
        if 0 < longest <= _FEW_WORDS and len(self.phrases) <= 2:
            return "; ".join(f"{old or '…'} → {new or '…'}" for old, new in self.phrases)
        return _("Now reads: %(text)s") % {"text": excerpt(plain(self.new), 160)}


@dataclass(frozen=True, eq=False)
class BlockChange:
    old: Block | None
    new: Block | None

    @property
    def is_of_links(self) -> bool:
        """Its words are the same."""
        return bool(self.old and self.new and self.old.words == self.new.words)

    @cached_property
    def edits(self) -> list[SentenceEdit]:
        was, now = (sentences(block.text) if block else [] for block in (self.old, self.new))
        matcher = SequenceMatcher(None, list(map(fingerprint, was)), list(map(fingerprint, now)))
        edits: list[SentenceEdit] = []
        for tag, a, b, c, d in matcher.get_opcodes():
            if tag == "replace" and b - a == d - c:
                edits += map(SentenceEdit, was[a:b], now[c:d])
            elif tag != "equal":
                neighbour = was[max(a - 1, 0)] if was and a == b else ""
                edits.append(SentenceEdit(" ".join(was[a:b]), " ".join(now[c:d]), neighbour))
        if not edits and self.old and self.new and self.old.words != self.new.words:
            # Its layout carries the meaning, as in a table or in code.
            edits.append(SentenceEdit(self.old.text, self.new.text))
        return edits


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def before_and_after(changes: Iterable[BlockChange]) -> str:
    """For a writer."""
    lines = []
    for change in changes:
        for edit in change.edits:
            lines += [f"Was: {edit.old or '(nothing)'}", f"Now: {edit.new or '(removed)'}"]
        if change.new and change.is_of_links:
            lines.append(f"Its links are now: {change.new.text}")
    return "\n".join(lines) or "Its headings, or the order of its parts."


def patched(text: str, changes: Iterable[BlockChange]) -> str | None:
    """The text with each changed sentence exchanged, if it has each one as the source did."""
    edits = [edit for change in changes for edit in change.edits]
    for edit in edits:
        old = re.compile(r"\s+".join(map(re.escape, (edit.old or edit.neighbour).split())))
        new = edit.new if edit.old else f"{edit.neighbour} {edit.new}"
        has_new = edit.new and " ".join(edit.new.split()) in " ".join(text.split())
        if has_new and (edit.old in edit.new or not old.search(text)):
            continue
        if not old.pattern or len(old.findall(text)) != 1:
            return None
        text = old.sub(new.replace("\\", r"\\"), text)
    return text if edits else None


def summary(affected: Sequence[tuple[str, Sequence[BlockChange]]]) -> Iterator[str]:
    """A line for each edit, those of substance first. `affected` has each row's kind."""
    counts: dict[SentenceEdit, Counter[str]] = defaultdict(Counter)
    for kind, changes in affected:
        for edit in dict.fromkeys(edit for change in changes for edit in change.edits):
            counts[edit][kind] += 1
    for edit in sorted(counts, key=lambda edit: not edit.is_of_substance):
        rows = (counted(kind, n) for kind, n in sorted(counts[edit].items()))
        yield f"{edit}: {', '.join(rows)}"
