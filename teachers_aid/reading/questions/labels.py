"""The letters and numbers that options go by, in any script."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from teachers_aid.reading.questions.vocabulary import simplify

LETTERS = "abcdefghij"
_LATIN = tuple(LETTERS)
_DIGITS = tuple(str(number) for number in range(1, 21))
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi")
OTHER_SCRIPTS = [
    tuple(map(simplify, letters))
    for letters in (
        *("абвгде", "αβγδε", "أبجده", "אבגדה", "कखगघ", "กขคงจ"),
        *("アイウエオ", "가나다라마", "甲乙丙丁", "一二三四五"),
    )
]
_ALPHABETS = (_LATIN, _DIGITS, ("0", *_DIGITS), *OTHER_SCRIPTS, _ROMAN)
ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}
# At the start of an option: "B) Mars", "(2) Mars".
OWN_LABEL = re.compile(r"(?<![^\s,;|])\(?([A-Ja-j1-9])[.)](?:\s|(?<=\))(?=\w))")


def is_label(text: str) -> bool:
    """Whether it is a label in any script, whatever these options are called."""
    return _bare(text) in ORDINALS or any(_bare(text) in each for each in (*OTHER_SCRIPTS, _ROMAN))


def own_labels(options: Mapping[int, str]) -> dict[int, int]:
    """By each option's position, the one that its own label gives it. Empty unless all have one."""
    found = {place: OWN_LABEL.match(text) for place, text in options.items()}
    labels = {place: label[1].lower() for place, label in found.items() if label}
    for alphabet in (_LATIN, _DIGITS):
        if len(labels) > 1 and sorted(labels.values()) == list(alphabet[: len(options)]):
            return {place: alphabet.index(label) + 1 for place, label in labels.items()}
    return {}


@dataclass(frozen=True)
class Series:
    """Columns whose headings differ only in a running label, as "Wariant A" and "Wariant B"."""

    indexes: list[int]
    alphabet: tuple[str, ...]


def find_series(headings: Mapping[int, str]) -> Iterator[Series]:
    texts = {index: _bare(heading) for index, heading in headings.items()}
    places = {text: index for index, text in reversed(texts.items())}
    for text in places:
        for alphabet in _ALPHABETS:
            first = alphabet[0]
            for start in {0, len(text) - len(first), text.find(first)}:
                if start < 0 or not text.startswith(first, start):
                    continue
                indexes = []
                for label in alphabet:
                    sibling = text[:start] + label + text[start + len(first) :]
                    if sibling not in places:
                        break
                    indexes.append(places[sibling])
                is_tail = first == "1" and text[:start] + "0" + text[start + 1 :] in places
                if len(indexes) > 1 and not is_tail:
                    yield Series(indexes, alphabet)


class OptionNames:
    """What a key may call the options, other than by Latin letter or by number."""

    def __init__(self, headings: Sequence[str]) -> None:
        found = find_series(dict(enumerate(headings)))
        alphabet = next((s.alphabet for s in found if len(s.indexes) == len(headings)), _DIGITS)
        # Under А, Б, В, a Latin B looks like the third and counts as the second.
        self.allows_latin = alphabet not in OTHER_SCRIPTS
        alphabets = OTHER_SCRIPTS if alphabet[0].isdecimal() else [alphabet]
        named = [] if alphabet is _LATIN else [*alphabets, [_bare(text) for text in headings]]
        self._places = {
            name: place
            for names in named
            for place, name in enumerate(names, 1)
            if name and not name.isdecimal()
        }

    def read(self, key: str) -> frozenset[int]:
        parts = [_bare(part) for part in re.split("[,;/、،]", key)]
        if all(part in self._places for part in parts):
            return frozenset(self._places[part] for part in parts)
        return frozenset()


def _bare(text: str) -> str:
    return re.sub(r"[\W_ـ]+", "", simplify(text[:100]))
