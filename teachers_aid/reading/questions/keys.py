"""Which options a key cell names: by letter, by position or by their text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from teachers_aid.reading.questions.columns import Column, Header, KeyStyle
from teachers_aid.reading.questions.entry import Entry, StrayKey, UnreadableRow
from teachers_aid.reading.questions.labels import LETTERS, OptionNames, is_label, own_labels
from teachers_aid.reading.questions.vocabulary import (
    FLAGS,
    HEADER_WORDS,
    TRUTHS,
    YES_OR_NO,
    simplify,
)
from teachers_aid.translation import gettext, gettext_noop

Way = Literal["letter", "position", "text"]
Options = Mapping[int, str]
Readings = dict[Way, frozenset[int]]

_AND = ("and", "und", "et", "y", "en")
_SEPARATOR = re.compile(rf"([,;|/&+\n，；、]| (?:{'|'.join(_AND)}) )")
_LABELLED = re.compile(r"\(?([a-j]|\d{1,2})(?:[.):]| [-–]) (.+)")
_FRACTIONAL = re.compile(r"\d[.,/]\d")
# As labels, these could as well be an answer: "ace", "a", "1/2".
_LIKE_AN_ANSWER = re.compile(r"[a-z]+|[A-Z][a-z]+|\d/\d")
_MAX_KEY_PARTS = 60
_MEANINGS = {
    "letter": gettext_noop('an option\'s letter (the answer "%(answer)s")'),
    "position": gettext_noop('an option\'s position (the answer "%(answer)s")'),
    "text": gettext_noop('an option\'s own text (the answer "%(answer)s")'),
}
_STYLES: dict[KeyStyle, Way] = {
    "letter": "letter",
    "number": "position",
    "number from 0": "position",
    "text": "text",
}
_HINTS: dict[Way, str] = {
    "position": r"#|\b(?:number|no|nr|position|index)\b|\b1 ?(?:-|–|to) ?\d",
    "letter": r"\bletters?\b|\ba ?(?:-|–|to|/|,) ?[b-j]\b",
    "text": r"\btext\b",
}


class AmbiguousKeys(Exception):
    def __init__(self, column: Column, cause: str) -> None:
        super().__init__(cause)
        self.column = column


class KeyColumn:
    """Reads each key in the way that the column as a whole is written."""

    def __init__(self, column: Column, entries: Sequence[Entry], header: Header) -> None:
        self.column = column
        self._style = header.key_style
        self._names = OptionNames([option.heading for option in header.options])
        self._entries = [entry for entry in entries if column in entry.keys and entry.options]
        heading = simplify(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", column.heading))
        self._offset = self._position_offset(heading)
        self._readings = {entry.row: self._all_readings(entry) for entry in self._entries}
        self._votes = self._count_votes()
        hinted = [way for way, pattern in _HINTS.items() if re.search(pattern, heading)]
        self._hinted = set(hinted if len(hinted) == 1 else ())
        self._ways = self._hinted.union(self._votes)
        for entry in self._entries:
            if not self._ways and len(set(self._readings[entry.row].values())) > 1:
                raise AmbiguousKeys(
                    column,
                    gettext(
                        "in row %(row)s, %(conflict)s, and too few rows show which is meant; "
                        'head the column "Correct answer number", "Correct answer letter" or '
                        '"Correct answer text"'
                    )
                    % {"row": entry.row, "conflict": self._conflict(entry)},
                )

    def read(self, entry: Entry) -> frozenset[int]:
        key, readings = entry.keys[self.column], self._readings[entry.row]
        if not readings:
            raise StrayKey(
                gettext('has the key "%(key)s", which matches none of its options') % {"key": key}
            )
        if len(set(readings.values())) > 1:
            readings = self._usual(readings)
            if len(set(readings.values())) != 1:
                raise UnreadableRow(
                    gettext("is ambiguous: %(conflict)s") % {"conflict": self._conflict(entry)}
                )
        way, found = next(iter(readings.items()))
        if "text" not in readings:
            self._check_label(entry, way, found)
        return found

    def _usual(self, readings: Readings) -> Readings:
        usual = {way: found for way, found in readings.items() if way in self._ways}
        # That other keys are letters does not make two keys of the option "A and B".
        if len(readings.get("text", ())) == 1 and not self._hinted:
            return {} if any(len(found) > 1 for found in usual.values()) else usual
        return usual

    def _check_label(self, entry: Entry, way: Way, found: frozenset[int]) -> None:
        key = entry.keys[self.column]
        own = own_labels(entry.options)
        if any(own.get(place, place) != place for place in found):
            raise UnreadableRow(
                gettext('has the key "%(key)s", but its options are labelled out of order')
                % {"key": key}
            )
        labels = re.findall(r"\b[a-j\d]\b", key.lower())
        if len(found) == len(entry.options) > 2 and labels != sorted(labels):
            raise UnreadableRow(gettext("asks for an order, which cannot be imported"))
        if self._style or way in self._hinted or len(self._readings[entry.row]) > 1:
            return
        own_votes, letters, texts = self._votes[way], self._votes["letter"], self._votes["text"]
        if way == "position" and _among_numbers(entry):
            is_odd = max(letters, texts) >= own_votes
        else:  # A number among letters is often the next column's, in a row that has slipped.
            is_answer = _LIKE_AN_ANSWER.fullmatch(key) and texts >= max(own_votes, 1)
            is_odd = bool(is_answer) or letters > own_votes
        if is_odd:
            raise UnreadableRow(
                gettext('has the key "%(key)s", which is none of its options') % {"key": key}
            )

    def is_label(self, key: str) -> bool:
        """Whether the key is a letter or a position, in a column of such keys."""
        every_option = dict.fromkeys(range(1, 7), "-")
        return bool(self._ways.intersection(by_label(key, every_option, 0)))

    def _count_votes(self) -> Counter[Way]:
        """Only a key that can be read in one way alone says how the column is written."""
        votes = [
            next(iter(readings))
            for entry in self._entries
            if len(readings := self._readings[entry.row]) == 1
            and simplify(entry.keys[self.column]) not in TRUTHS
            # A row of dashes, or a part's title, is no question.
            and entry.prompt
            and len(set(entry.options.values())) > 1
            and any(character.isalnum() for character in entry.keys[self.column])
        ]
        open_rows = sum(len(set(readings.values())) > 1 for readings in self._readings.values())
        # A few cells may be slips, so they do not speak for many.
        return Counter(votes) if len(votes) > open_rows / 2 else Counter()

    def _all_readings(self, entry: Entry) -> Readings:
        key = entry.keys[self.column]
        readings = by_label(key, entry.options, self._offset)
        if not self._names.allows_latin:
            readings.pop("letter", None)
        if not readings and (named := self._names.read(key)) and named <= entry.options.keys():
            readings["letter"] = named
        if spelled := by_text(key, entry.options):
            readings["text"] = spelled
        if self._style and simplify(key) not in TRUTHS:
            return {way: found for way, found in readings.items() if way == _STYLES[self._style]}
        return readings

    def _conflict(self, entry: Entry) -> str:
        meanings = gettext(" or ").join(
            gettext(_MEANINGS[way])
            % {"answer": ", ".join(entry.options[place] for place in sorted(found))}
            for way, found in self._readings[entry.row].items()
        )
        return gettext('the key "%(key)s" could be %(meanings)s') % {
            "key": entry.keys[self.column],
            "meanings": meanings,
        }

    def _position_offset(self, heading: str) -> int:
        """1 where positions count from 0, as they do in files that programs write."""
        if self._style:
            return int(self._style == "number from 0")
        if any(0 in entry.options for entry in self._entries):
            return 0
        if re.search(r"\b(?:0|zero)[- ](?:based|indexed)|\b0 ?[-–] ?\d|from 0", heading):
            return 1
        if re.search(r"\b(?:1|one)[- ](?:based|indexed)|\b1 ?[-–] ?\d|from 1", heading):
            return 0
        # For each key that is a position, the offsets with which it names an option.
        fits = {
            tuple(n for n in (0, 1) if "position" in by_label(key, entry.options, n))
            for entry in self._entries
            if (key := entry.keys[self.column])[0].isdecimal() and not by_text(key, entry.options)
        }
        has_last, has_zero, has_either = (0,) in fits, (1,) in fits, (0, 1) in fits
        if "index" in heading and has_zero and not has_last:
            return 1
        if has_either and not has_last and (has_zero or "index" in heading):
            raise AmbiguousKeys(
                self.column,
                gettext(
                    'its positions could count from 0 or from 1; add "(from 0)" or "(from '
                    '1)" to the heading'
                ),
            )
        return 0


def _among_numbers(entry: Entry) -> bool:
    return any(text[0].isdecimal() for text in entry.options.values())


def could_name_an_option(key: str, options: Options) -> bool:
    mentioned = any(_loosely(text) in _loosely(key).split() for text in options.values())
    return bool(mentioned or is_label(key) or by_label(key, options, 0) or by_text(key, options))


def by_label(key: str, options: Options, offset: int) -> Readings:
    text = simplify(key)
    if (labelled := _LABELLED.fullmatch(text)) and len(labelled[2]) > 2:  # "B) Paris"
        by_its_label = by_label(labelled[1], options, offset)
        if by_text(labelled[2], options) in by_its_label.values():
            return by_its_label
    if not re.fullmatch(r"[\w\s,、;|/&+.():#\[\]'\"]{1,80}", text) or re.search(
        r"\d\.0*[1-9]", text
    ):
        return {}
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\d)\.0+\b", "", text))
    skipped = ("option", "answer")
    words = [w for w in words if HEADER_WORDS.get(w) not in skipped and w not in _AND]
    if len(words) == 1 and words[0].isalpha() and list(words[0]) == sorted(set(words[0])):
        words = list(words[0])  # "ACD"
    readings: Readings = {}
    if all(len(word) == 1 and word in LETTERS for word in words):
        first = min(min(options, default=1), 1)
        readings["letter"] = frozenset(LETTERS.index(word) + first for word in words)
    elif all(re.fullmatch(r"\d|[1-9]\d", word) for word in words):
        readings["position"] = frozenset(int(word) + offset for word in words)
    return {way: found for way, found in readings.items() if found and found <= options.keys()}


def by_text(key: str, options: Options) -> frozenset[int]:
    """The options that the key spells out, taking it as literally as it allows."""
    spellings: tuple[Callable[[str], str], ...] = (str.strip, _loosely)
    # Beside 1.5 or 0.5, the keys "1,5" and "1/2" are one number.
    is_one_number = re.fullmatch(r"\d+[,/]\d+", key) and any(
        map(_FRACTIONAL.search, options.values())
    )
    for split in (False,) if is_one_number else (False, True):
        for spell in spellings:
            places = _places(options, spell)
            if spell(key) in places:
                return frozenset([places[spell(key)]])
            if split and (found := _spelled_out(key, places, spell)):
                return frozenset(found)
    # Options typed as "B) Paris", with the key "Paris".
    if (place := _places(options, _without_label).get(_loosely(key))) is not None:
        return frozenset([place])
    truths = {TRUTHS.get(simplify(text)): place for place, text in options.items()}
    if truths.keys() == {True, False} and simplify(key) in (*TRUTHS, *YES_OR_NO, "t", "f"):
        return frozenset([truths[FLAGS[simplify(key)]]])
    return frozenset()


def _places(options: Options, spell: Callable[[str], str]) -> dict[str, int]:
    """Each option by its spelling, less those that this spelling no longer tells apart."""
    places = {text: place for place, text in reversed(list(options.items()))}
    counts = Counter(map(spell, places))
    return {spell(text): place for text, place in places.items() if counts[spell(text)] == 1}


def _spelled_out(key: str, places: dict[str, int], spell: Callable[[str], str]) -> set[int]:
    """Several options in a row, any of which may hold a separator itself."""
    pieces = _SEPARATOR.split(key.rstrip(",;|"))
    if len(pieces) > _MAX_KEY_PARTS:
        return set()
    ways: dict[int, set[frozenset[int]]] = {0: {frozenset()}}
    for end in range(1, len(pieces) + 1, 2):
        found: set[frozenset[int]] = set()
        for start, before in ways.items():
            if (place := places.get(spell("".join(pieces[start:end])))) is not None:
                found.update(earlier | {place} for earlier in before)
        ways[end + 1] = set(list(found)[:2])  # Two are enough to know that it is ambiguous.
    whole = ways[len(pieces) + 1]
    return set(whole.pop()) if len(whole) == 1 else set()


def _loosely(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split()).removesuffix(".")


def _without_label(text: str) -> str:
    labelled = _LABELLED.fullmatch(_loosely(text))
    return labelled[2] if labelled else _loosely(text)
