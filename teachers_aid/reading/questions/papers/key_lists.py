"""Keys that stand together after their questions, as a list or a table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile

from teachers_aid.reading.questions.papers import grammar
from teachers_aid.reading.questions.papers.grammar import narrow
from teachers_aid.reading.questions.papers.items import Item
from teachers_aid.reading.questions.papers.lines import Line
from teachers_aid.reading.questions.vocabulary import TRUTHS, meaning_of, simplify
from teachers_aid.translation import gettext

_NUMBER = r"(?:(?:Q|[^\W\d_]{4,10} )\.? ?)?(\d{1,5}(?:\.\d{1,3})*)"
_LETTER = r"[^\W\d_](?![^\W\d_])"
_LETTERS = rf"[A-J]{{2,6}}\b|{_LETTER}(?:(?: ?[,/&+] ?| and ){_LETTER})*"
_KEY = rf"(?:(?i:{'|'.join(TRUTHS)})\b|{_LETTERS}|[①-⑩])"
_PAIR = re.compile(rf"[\s,;|/(\[•*-]*{_NUMBER}[\s.):=、→–—-]*[(\[]?({_KEY})[)\].]*")
_RANGE = re.compile(r"(\d{1,4}) ?[-–~—]+ ?(\d{1,4})[.:]? ?([A-J](?: ?[A-J])+)")
# Not all that looks like one, since a typed answer may be ":wq" or "-5".
_SEPARATOR = r"(?:[.)]\t|[.)]*\s*[.):=、–—-]\s+|[.):=、–—-]+\s*|\s+)"
_ENTRY = re.compile(rf"(?:[-•*] )?\(?{_NUMBER}{_SEPARATOR}(?=\S)")
_GAP = re.compile(r"(?<!\w)__(?![^\W_])|___")
_MOST_LINES_BETWEEN = 2
_MOST_PARTS = 50


@dataclass
class Key:
    number: str
    text: str
    # The last line above it that is no key.
    part: str = ""
    notes: list[Line] = field(default_factory=list)


def table_as_list(rows: Sequence[Line]) -> list[Line]:
    """A table of numbers and keys, across or down, as a heading and a line for each key."""
    grid = [[" ".join(narrow(line.text) for line in cell) for cell in row.cells] for row in rows]
    headings = [simplify(cell) for cell in grid[0]]
    meanings = [{meaning_of(word) for word in re.findall(r"\w+", cell)} for cell in headings]
    pairs = _across(grid)
    if not pairs:
        named = [n for n, cell in enumerate(grid[0]) if grammar.heads_keys(cell) and n]
        is_wide = len(named) == 1 and not any(
            "option" in m and "correct" not in m for m in meanings
        )
        if is_wide and (
            named[0] == 1 or (named[0] == 2 and any("question" in m for m in meanings[:1]))
        ):
            why = [n for n, m in enumerate(meanings) if "explanation" in m and n != named[0]]
            grid = [[row[n] if n < len(row) else "" for n in (0, *named, *why)] for row in grid]
            pairs = [(row[0], "\n".join(row[1:])) for row in grid[1:]]
        elif _has_versions(grid[1:]):
            pairs = [(row[0], " or ".join(dict.fromkeys(row[1:]))) for row in grid[1:]]
        else:
            body = grid[not _is_number(grid[0][0]) :]
            pairs = [p for row in body for p in zip(row[::2], row[1::2], strict=False) if any(p)]
            if not all(re.fullmatch(_KEY, key) for _, key in pairs) or len(grid[0]) % 2:
                return []
    if not pairs or not all(_is_number(number) for number, _ in pairs):
        return []
    like = replace(rows[0], cells=())
    lines = [replace(like, text="Answer key", is_heading=True)]
    for number, text in pairs:
        key, *notes = text.split("\n")
        # An empty table is for the learner to fill in.
        lines += [replace(like, text=f"{number.rstrip('.)')}. {key}")] if key else []
        lines += [replace(like, text=note) for note in notes if note and key]
    return lines


def _has_versions(rows: Sequence[Sequence[str]]) -> bool:
    """A column of keys for each version of the paper. Nothing says which version this is."""
    return all(row[2:] and all(re.fullmatch(_LETTERS, key) for key in row[1:]) for row in rows)


def _across(grid: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    if len(grid) % 2 or not all(_is_number(c) for row in grid[::2] for c in row[1:] if c):
        return []
    rows = zip(grid[::2], grid[1::2], strict=True)
    pairs = [pair for row in rows for pair in zip(*row, strict=False) if _is_number(pair[0])]
    return pairs if all(not key or re.fullmatch(_KEY, key) for _, key in pairs) else []


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(rf"{_NUMBER}[.)]?", text))


def in_a_line(text: str) -> list[Key]:
    """As in "Answers: 1-B, 2-A"."""
    heading, _, rest = text.partition(":")
    keys = _pairs(rest)
    return keys if len(keys) > 1 and grammar.heads_keys(heading) else []


def unnumbered(text: str, items: Sequence[Item]) -> list[Key]:
    """As in "Answers: B, A, B", after as many questions with no key."""
    heading, _, rest = text.partition(":")
    letters = re.split(r"[ ,;-]+", rest.strip(" ."))
    if not (len(letters) == len(items) > 1 and grammar.heads_keys(heading)):
        return []
    if any(len(letter) != 1 for letter in letters) or any(item.has_key for item in items):
        return []
    # "Answer: A, C" may well be the last question's own.
    if letters == sorted(set(letters)) and not re.search(r"(?i)s$|key", heading):
        return []
    return [Key(items[n].number or str(n + 1), letter) for n, letter in enumerate(letters)]


def could_start(text: str) -> bool:
    """A question's own "Answer:" heads no list."""
    heading, _, rest = text.partition(":")
    if not grammar.heads_keys(heading):
        return bool(_pairs(text))
    return len(_pairs(rest)) > 1 if rest.strip() else True


def read_list(
    lines: Sequence[Line], at: int, items: Sequence[Item], numbers: Container[str]
) -> tuple[list[Key], int]:
    """The keys that start here, if any do, and the place of the line after them."""
    text = narrow(lines[at].text)
    heading, _, rest = text.partition(":")
    keys = _pairs(rest) if rest and grammar.heads_keys(heading) else []
    if keys or not grammar.heads_keys(text):
        keys = keys or _pairs(text)
        end = at + 1
        while keys and end < len(lines) and (more := _pairs(narrow(lines[end].text))):
            keys, end = keys + more, end + 1
        # With no heading, "1. A" and "2. B" may be options.
        is_list = (
            len(keys) > 1 and bool(rest or items[-1].options) and keys[0].number == items[0].number
        )
        return (keys, end) if is_list or (rest and len(keys) > 1) else ([], at)
    if grammar.label_of_option(text) or grammar.start_of_question(text):
        return [], at
    return _under_heading(lines, at + 1, items, numbers)


def _under_heading(
    lines: Sequence[Line], at: int, items: Sequence[Item], numbers: Container[str]
) -> tuple[list[Key], int]:
    keys: list[Key] = []
    end, between, part = at, 0, ""
    for place in range(at, len(lines)):
        line, text = lines[place], narrow(lines[place].text)
        entry = _ENTRY.match(text)
        if found := _pairs(text):
            keys += [replace(key, part=part) for key in found]
        elif entry and _is_a_question(lines, place, keys):
            break
        elif entry and entry[1].lstrip("0") in numbers:
            role = grammar.role_of(text[entry.end() :])
            start = entry.end() + (role[1] if role and role[0] == "answer" else 0)
            said = line.text[start:] or line.text[entry.end() :]
            keys.append(Key(entry[1].lstrip("0"), said, part))
        elif entry or (between := between + 1) > _MOST_LINES_BETWEEN + 8 * bool(keys):
            break
        elif keys and place == end and not (line.is_heading or grammar.heads_keys(text)):
            is_title = len(text.split()) < 5 and text[-1].isalnum() and not keys[-1].notes
            if (line.after_gap or is_title) and not grammar.role_of(text):
                part = text
                continue
            keys[-1].notes.append(line)
        else:
            part = text
            continue
        end, between = place + 1, 0
    is_lone = len(keys) == 1 < len(items) and keys[0].number != items[0].number
    return ([], at) if is_lone else (keys, end)


def _is_a_question(lines: Sequence[Line], place: int, keys: Sequence[Key]) -> bool:
    """As the first of the next part is, or one under "Choose the correct answer"."""
    text, below = lines[place].text, [narrow(line.text) for line in lines[place + 1 : place + 3]]
    labels = [
        label.index
        for label in map(grammar.label_of_option, below)
        if label and label.alphabet not in (grammar.DIGITS, grammar.BULLETS)
    ]
    role = grammar.role_of(below[0]) if below else None
    if labels in ([0, 1], [0]) or (role and role[0] == "answer" and len(text.split()) > 2):
        return True
    number = re.search(r"\d+", text)
    is_next = keys and number and keys[-1].number == str(int(number[0]) - 1)
    return not is_next and bool(text.endswith(("?", "？")) or _GAP.search(text))


def _pairs(text: str) -> list[Key]:
    """The keys of a line that holds nothing else: "1. B  2. C", or "1-5 BCADA"."""
    keys, at, text = [], 0, text.strip(" ,;|")
    if (ranges := _RANGE.findall(text)) and not _RANGE.sub("", text).strip(" ,;\t"):
        for first, last, letters in ranges:
            letters = letters.replace(" ", "")
            if len(letters) == int(last) - int(first) + 1:
                keys += [Key(str(n), letter) for n, letter in enumerate(letters, int(first))]
        return keys
    while found := _PAIR.match(text, at):
        keys.append(Key(found[1].lstrip("0"), found[2]))
        at = found.end()
    return keys if at == len(text) else []


def fill(items: Sequence[Item], keys: Sequence[Key]) -> list[str]:
    """Give each item its key. Returns the numbers that name no question.

    Where each part counts from 1, the second "3" of the list is for the second question 3,
    unless the list names the parts.
    """
    if not any(item.number for item in items) and len(items) == len(keys):
        numbered = [(str(place), item) for place, item in enumerate(items, 1)]
    else:
        numbered = [(item.number, item) for item in items]
    asked, given = defaultdict(list), defaultdict(list)
    for number, item in numbered:
        asked[number].append(item)
    for key in keys:
        given[key.number].append(key)
    for number, same in given.items():
        questions = asked[number]
        if len(questions) > len(same):  # Numbered instructions have no key.
            questions = [item for item in questions if item.options or item.asks] or questions
        if len(questions) != len(same):
            for item in questions:
                item.fault = gettext(
                    "has no number of its own to find its key by in the list of keys"
                )
            continue
        for item, key in zip(questions, _by_part(questions, same), strict=True):
            item.keys.append(key.text)
            item.is_listed, notes = True, item.explanation
            for line in key.notes:
                if grammar.role_of(narrow(line.text)):
                    notes = item.explain(line)
                else:
                    notes.append(line)
    strays = [number for number in given if not asked[number]]
    if strays and len(keys) == len(items) and all(item.number for item in items):
        # As many keys as questions, under other numbers: one of the two was renumbered.
        pairs = zip(items, keys, strict=True)
        for item, _ in dropwhile(lambda pair: pair[0].number == pair[1].number, pairs):
            item.fault = gettext("is numbered otherwise than the list of keys")
    return strays


def _by_part(questions: Sequence[Item], keys: Sequence[Key]) -> Sequence[Key]:
    if not 1 < len(keys) <= _MOST_PARTS:
        return keys
    own = [[key for key in keys if _name_one_part(item.part, key.part)] for item in questions]
    named = {id(found[0]): found[0] for found in own if len(found) == 1}
    return list(named.values()) if len(named) == len(keys) else keys


def _name_one_part(first: str, second: str) -> bool:
    """As "Part B: Moons" and "Answers to part B" do."""
    one, other = (re.findall(r"\w+", simplify(text)) for text in (first, second))
    return bool(one and other) and any(
        f" {' '.join(a[:2])} " in f" {' '.join(b)} " for a, b in ((one, other), (other, one))
    )
