"""Decides which paragraphs are headings."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise, takewhile
from statistics import mean

from teachers_aid.reading.headings import contents, cover
from teachers_aid.reading.headings.levels import assign_levels
from teachers_aid.reading.headings.looks import (
    BOLD,
    BULLETS,
    CAPITALS,
    CENTRED,
    COLOURED,
    ITALIC,
    LONGEST_HEADING,
    UNDERLINED,
    Paragraph,
    body_look,
    is_sentence,
    reads_as_heading,
)
from teachers_aid.reading.headings.series import find_series

_LARGER = 1.14
_MOST_PLAIN_WORDS = 8
# Under a heading that the file states, less text than this needs no more of them.
_LONG_SECTION = 3000
# A line that recurs over less text than this, such as "Outcome", is a label.
_LABELLED_CHARS = 700
_RUN_IN = re.compile(r"(?:[^\s:.]+ ){0,4}[^\s:.]+ ?:(?=\s+\S)")
_CALLOUT = re.compile(
    r"(?:notes?|nb|tips?|hint|warning|caution|danger|important|attention|remember|example|e\.g"
    r"|answer|solution|slide|proof|source|or|and|exemples?|remarques?|réponse|hinweis|achtung|wichtig"
    r"|beispiel|lösung|tipp|nota|ejemplos?|exemplos?|esempio|importante|atención|atenção"
    r"|attenzione|let op|voorbeeld|пример|приклад|примечание|примітка|внимание|увага|注意?|例)"
    r"(?: ?\d+(?:\.\d+)?)? ?(?:[:：!.]|$)",
    re.IGNORECASE,
)


def find_headings(paragraphs: Sequence[Paragraph], listed: Iterable[str] = ()) -> str:
    """Sets each paragraph's `level`, and returns the title, if the first lines show one.

    `listed` holds the entries of a contents page that is not among the paragraphs.
    """
    finder = _Finder(paragraphs)
    typed = finder.typed_headings(listed)
    title = cover.take_title(paragraphs, typed, finder.size)
    assign_levels(paragraphs, typed, finder.size)
    return title


def _run_in_end(paragraph: Paragraph) -> int:
    """Where the heading ends in "2. Scope: All staff…", or 0."""
    start = paragraph.number.end if paragraph.number else 0
    colon = _RUN_IN.match(paragraph.text, start)
    end = colon.end() if colon else paragraph.lead
    words, rest = paragraph.text[start:end], paragraph.text[end:].lstrip()
    # Bold words that open a sentence are part of it.
    is_closed = colon or (words.rstrip().endswith((":", ".")) and rest[:1].isupper())
    is_heading = is_closed and len(words.split()) <= 6 and reads_as_heading(words)
    return end if is_heading and not _CALLOUT.match(words) else 0


class _Finder:
    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self.paragraphs = paragraphs
        self.size, body_marks = body_look(paragraphs)
        self.places = {paragraph: at for at, paragraph in enumerate(paragraphs)}
        self.series = find_series(paragraphs)
        body = round(self.size), body_marks
        self.short = [
            each
            for each in paragraphs
            if each.kind == "text" and len(each.text) <= LONGEST_HEADING
            if each.number or each.level or not (each.text.endswith(".") and each.look == body)
            if reads_as_heading(each.text)
        ]
        for each in self.short:
            is_shouted = each.words.isupper() and sum(map(str.isalpha, each.words)) > 4
            each.marks |= CAPITALS * is_shouted
        for each in paragraphs:
            each.marks &= ~body_marks
        self.keys = {paragraph: contents.heading_key(paragraph.text) for paragraph in self.short}
        self.counts = Counter(self.keys.values())

    def typed_headings(self, listed: Iterable[str]) -> set[Paragraph]:
        self._unmark_body_text()
        entries, names = self._contents_pages()
        free = [p for p in self.short if not (p.level or p.is_title or p in entries or p in names)]
        found = {each for each in free if self._stands_out(each)}
        found -= self._labels(found) | self._signatures()
        found |= self._stopped(free)
        for series in self.series:
            self._judge_series([each for each in series if each not in entries], found)
        found -= self._runs(found)
        found -= self._steps(found)
        found -= self._needless(found)
        found |= self._run_ins(found)
        found |= self._unmarked(free, found)
        found |= self._listed(free, [*listed, *(entry.text for entry in entries)], found)
        return found | {name for name in names if not name.level and name.kind == "text"}

    def _after(self, paragraph: Paragraph) -> Paragraph | None:
        at = self.places[paragraph] + 1
        return self.paragraphs[at] if at < len(self.paragraphs) else None

    def _is_larger(self, paragraph: Paragraph) -> bool:
        return paragraph.size >= _LARGER * self.size > 0

    def _unmark_body_text(self) -> None:
        """People use heading styles for numbered clauses, and for the items of lists."""
        unmarked = set()
        for each in (each for each in self.paragraphs if each.level):
            is_plain = not (each.marks & BOLD or self._is_larger(each))
            is_long = len(each.text) > LONGEST_HEADING
            is_clause = is_sentence(each.text) and len(each.words.split()) > 5
            is_item = each.kind == "bullet"
            if (is_long and is_clause) or (is_plain and (is_long or is_clause or is_item)):
                unmarked.add(each)
        items = defaultdict(list)
        for each in self.paragraphs:
            if each.level and each.number and not (each.marks & BOLD or self._is_larger(each)):
                items[each.level, each.size].append(each)
        for alike in items.values():
            if 3 * len(unmarked.intersection(alike)) >= len(alike):
                unmarked.update(alike)
        for each in unmarked:
            each.level = 0

    def _contents_pages(self) -> tuple[set[Paragraph], set[Paragraph]]:
        """Their entries, and the lines that name them."""
        last_at = {key: self.places[paragraph] for paragraph, key in self.keys.items()}
        listings = contents.find_listings([each.text for each in self.paragraphs], last_at)
        entries = {self.paragraphs[at] for listing in listings for at in listing if listing[1:]}
        names = {each for each in entries if contents.names_contents(each.text)}
        return entries - names, names

    def _stands_out(self, paragraph: Paragraph) -> bool:
        text, marks, after = paragraph.text, paragraph.marks, self._after(paragraph)
        if after is None or is_sentence(text) or paragraph.size < 0.94 * self.size:
            return False
        if text.endswith("?") and after.number and after.number.family in ("a", "A"):
            return False  # A question above its options.
        if text.endswith(":") and len(paragraph.words.split()) > _MOST_PLAIN_WORDS:
            return False
        if _CALLOUT.match(text) and (":" in text or not self._is_larger(paragraph)):
            return False
        if self._is_larger(paragraph):
            leads_on = after.size < paragraph.size or bool(paragraph.number)
            return bool(marks & BOLD) or paragraph.size >= 1.3 * self.size or leads_on
        if text.endswith("!"):
            return False
        if marks & BOLD:
            return len(text) <= 100
        words = len(paragraph.words.split())
        if words > _MOST_PLAIN_WORDS or not self._heads(paragraph, after):
            return False
        if marks & (UNDERLINED | CAPITALS | COLOURED):
            return True
        if text.endswith(("?", ":")) or paragraph.words[:1].islower():
            return False
        if number := paragraph.number:
            is_counted = len(paragraph.series) > 1 or number.is_division or len(number.path) > 1
            return is_counted and number.family != "a" and (number.family != "A" or bool(marks))
        at = self.places[paragraph]
        is_caption = at and self.paragraphs[at - 1].kind in ("picture", "table")
        return bool(marks & (CENTRED | ITALIC)) and not is_caption and contents.is_prose(after.text)

    def _heads(self, paragraph: Paragraph, after: Paragraph) -> bool:
        """Whether what follows reads as the content of a line that little else marks out."""
        if paragraph.number and after.number:
            is_other_list = after.number.family != paragraph.number.family
            is_first = after.number.path[-1] == 1
            return is_first and (is_other_list or after.number.extends(paragraph.number))
        if after.kind != "text" or after.number:
            return True
        return after.text.endswith((".", "。", ":")) or len(after.text) > 60

    def _stopped(self, free: list[Paragraph]) -> set[Paragraph]:
        """Some authors end each heading with a full stop: "2. Scope of Work."."""
        lines: set[Paragraph] = set()
        for each in (each for each in free if each.marks & BOLD and is_sentence(each.text)):
            words, after = each.words.split(), self._after(each)
            is_title = len(words) <= 6 and all(w[0].isupper() for w in words if len(w) > 4)
            is_shouted = each.words.isupper() and not each.number
            if is_title and not (is_shouted or _CALLOUT.match(each.text)):
                lines.update([each] if after and not after.marks & BOLD else ())
        return lines if len(lines) > 2 else set()

    def _signatures(self) -> set[Paragraph]:
        """The name and the post under a foreword's "Yours sincerely,"."""
        lines: set[Paragraph] = set()
        for at, each in enumerate(self.paragraphs):
            if each.text.endswith(",") and len(each.text) < 25 and each.kind == "text":
                below = self.paragraphs[at + 1 : at + 3]
                lines.update(
                    p
                    for p in takewhile(lambda p: p in self.keys and not p.number, below)
                    if (after := self._after(p)) and not contents.is_prose(after.text)
                )
        return lines

    def _labels(self, found: set[Paragraph]) -> set[Paragraph]:
        """Lines that look like headings and are the terms of a list, or lead into a sentence."""
        by_look = defaultdict(list)
        for each in found:
            if not each.number:
                by_look[each.look].append(each)
        labels: set[Paragraph] = set()
        for (_, marks), alike in by_look.items():
            small = {each for each in alike if each.text[0].islower()}
            if self._is_larger(alike[0]):
                labels |= small if 2 * len(small) < len(alike) and not marks & BOLD else set()
                continue
            if 2 * len(small) >= len(alike):
                labels.update(each for each in alike if self._after(each) not in small)
            if not marks & (BOLD | UNDERLINED | CAPITALS) and len(alike) < (
                3 if marks & ITALIC else 2
            ):
                labels.update(alike)
            colons = {each for each in alike if each.text.endswith((":", "："))}
            is_habit = 2 * len(colons) > len(alike) > 1 or marks & CAPITALS
            labels |= small | {p for p in colons if not is_habit or len(p.text.split()) > 5}
            recurring = [each for each in alike if self.counts[self.keys[each]] > 2]
            if (
                recurring
                and mean(self._text_under(each, found) for each in recurring) < _LABELLED_CHARS
            ):
                labels.update(recurring)
        return labels

    def _text_under(self, heading: Paragraph, found: set[Paragraph]) -> int:
        following = (
            self.paragraphs[at] for at in range(self.places[heading] + 1, len(self.paragraphs))
        )
        return sum(len(p.text) for p in takewhile(lambda p: not (p.level or p in found), following))

    def _judge_series(self, series: list[Paragraph], found: set[Paragraph]) -> None:
        """What is numbered together is all headings, or else a list."""
        if len(series) < 2:
            return
        looks = {each.look for each in series if each in found or each.level}
        # A full stop, or a length that would be too much alone, does not part it from its like.
        headings = [
            each
            for each in series
            if each in found
            or each.level
            or (
                each in self.keys
                and each.look in looks
                and (each.marks or not is_sentence(each.text))
            )
        ]
        apart = sum(self._after(one) is not other for one, other in pairwise(series))
        is_marked = any(self._is_larger(each) or each.level for each in headings)
        is_list = 2 * len(headings) < len(series) or 2 * apart < len(series) - 1
        if is_list and not self._frames_the_file(series, apart):
            found.difference_update(p for p in series if not self._is_larger(p))
            return
        found.update(each for each in headings if not each.level)
        for each in series if not is_marked else ():
            if each not in found and (end := _run_in_end(each)):
                each.heading_end = end
                found.add(each)

    def _run_ins(self, found: set[Paragraph]) -> set[Paragraph]:
        """Some files have no heading on a line of its own, only "Purpose: …" and "Scope: …"."""
        if sum(bool(each.level or each in found) for each in self.paragraphs) > 2:
            return set()
        ends = {
            each: end
            for each in self.paragraphs
            if each.kind == "text"
            and not (each.level or each.number or each.is_title or each in found)
            if (each.lead or each.text[:5].isupper()) and (end := _run_in_end(each))
        }
        names = Counter(each.text[:end] for each, end in ends.items())
        ends = {p: end for p, end in ends.items() if names[p.text[:end]] == 1}
        heads = found | ends.keys()
        # "Author: J. Okafor" is a line of the cover, and a glossary's terms head one line each.
        ends = {p: end for p, end in ends.items() if len(p.text) + self._text_under(p, heads) > 100}
        if len(ends) < 3 or mean(len(p.text) + self._text_under(p, heads) for p in ends) < 300:
            return set()
        for each, end in ends.items():
            each.heading_end = end
        return set(ends)

    def _unmarked(self, free: list[Paragraph], found: set[Paragraph]) -> set[Paragraph]:
        """Where nothing looks like a heading, a few words alone between two paragraphs are one."""
        if sum(bool(each.level or each in found) for each in self.paragraphs) > 2:
            return set()
        lines = set()
        bullets = [
            each
            for each in self.paragraphs
            if each.kind == "bullet" and each.marks & BOLD and reads_as_heading(each.text)
        ]
        for each in (*free, *bullets):
            at, after, words = self.places[each], self._after(each), each.words.lstrip(BULLETS)
            is_apart = at < 3 or self.paragraphs[at - 1].kind != "text"
            is_apart = is_apart or is_sentence(self.paragraphs[at - 1].text)
            is_words = words[:2].isalpha() and words[0].isupper() and words[-1].isalpha()
            is_brief = len(words.split()) <= 6 and self.counts[self.keys.get(each, "")] <= 1
            leads = after and after.kind == "text" and contents.is_prose(after.text)
            if is_apart and is_words and is_brief and leads and not _CALLOUT.match(words):
                lines.add(each)
        heads = found | lines
        is_habit = len(lines) > 2 and mean(self._text_under(each, heads) for each in lines) > 300
        return lines if is_habit else set()

    def _frames_the_file(self, series: list[Paragraph], apart: int) -> bool:
        """As in a procedure that goes "1. Purpose: …", "2. Scope: …" from start to end."""
        span = self.places[series[-1]] - self.places[series[0]]
        is_wide = span > max(len(self.paragraphs) / 2, 2 * len(series)) and apart > 1
        return is_wide and all(
            _run_in_end(p) or p.marks & BOLD or p.text.endswith(":") for p in series
        )

    def _runs(self, found: set[Paragraph]) -> set[Paragraph]:
        """Three lines of one look, one after another, are an address, a list or a verse."""
        runs: set[Paragraph] = set()
        for look, group in groupby(
            self.paragraphs, lambda p: not p.number and p.kind == "text" and p.look
        ):
            if look and len(run := list(group)) > 2 and run[0].marks | self._is_larger(run[0]):
                runs.update(run)
        return runs & found

    def _steps(self, found: set[Paragraph]) -> set[Paragraph]:
        """A plain "1." numbers a step, where headings look otherwise or little follows it."""
        plain = {
            p for p in found if p.number and not (p.marks or self._is_larger(p) or p.heading_end)
        }
        has_marked = sum(bool(p.level or p in found) for p in self.paragraphs) - len(plain) > 2
        dotted = {p.number.path[0] for p in found if p.number and p.number.path[1:]}
        steps: set[Paragraph] = set()
        for series in self.series:
            number = series[0].number
            if not number or number.is_division or number.path[1:] or not plain.issuperset(series):
                continue
            between = self.paragraphs[self.places[series[0]] : self.places[series[-1]]]
            is_thin = series[1:] and sum(len(p.text) for p in between) < 60 * (len(series) - 1)
            is_parent = any(p.number and p.number.path[0] in dotted for p in series)
            if is_thin or (has_marked and number.family == "1" and not is_parent):
                steps.update(series)
        return steps

    def _needless(self, found: set[Paragraph]) -> set[Paragraph]:
        """Where the file states its headings, a bold line in a short section is emphasis."""
        starts = [at for at, each in enumerate(self.paragraphs) if each.level]
        needless: set[Paragraph] = set()
        is_habit = 10 * len(found) >= len(starts)
        for start, stop in pairwise([*starts, len(self.paragraphs)]):
            section = self.paragraphs[start + 1 : stop]
            is_long = sum(len(each.text) for each in section) > _LONG_SECTION
            typed = found.intersection(section)
            is_long &= is_habit and len(typed) > 1
            for each in typed:
                is_counted = each.number and any(other.level for other in each.series[:50])
                is_clear = each.marks & (BOLD | UNDERLINED | CAPITALS) and is_long
                if not (is_counted or is_clear or (self._is_larger(each) and each.marks & BOLD)):
                    needless.add(each)
        return needless

    def _listed(
        self, free: list[Paragraph], entries: list[str], found: set[Paragraph]
    ) -> set[Paragraph]:
        """The lines that the contents page names, where no heading has their words yet."""
        wanted = {contents.heading_key(contents.entry_words(entry) or entry) for entry in entries}
        wanted -= {key for each, key in self.keys.items() if each.level or each in found}
        best: dict[str, Paragraph] = {}
        for each in free:
            key, after = self.keys[each], self._after(each)
            is_item = after is None or (each.number and after in each.series[:200])
            if key in wanted and not is_item:
                best[key] = max(best.get(key, each), each, key=lambda p: (p.size, p.marks > 0))
        return set(best.values())
