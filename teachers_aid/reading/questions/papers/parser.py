"""Parts a paper's lines into questions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from teachers_aid.reading.questions.papers import grammar, key_lists
from teachers_aid.reading.questions.papers.grammar import BULLETS, DIGITS, Label, Start, narrow
from teachers_aid.reading.questions.papers.items import Item, Option
from teachers_aid.reading.questions.papers.lines import Line
from teachers_aid.translation import gettext as _

_RULE = re.compile(r"(?:[-=~*_#.…] ?){2,}")
_PICTURE = re.compile(r"image: *(\S+\.\w{3,4})", re.IGNORECASE)
_LOOK_AHEAD = 12


class Parser:
    """A line with no label waits, since only what follows shows whose it is."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.items: list[Item] = []
        # The lines that are in no question, and the numbers of keys that are for none.
        self.other: list[Line] = []
        self.stray_keys: list[str] = []
        # The lines of the lists of keys.
        self.listed: list[Line] = []
        self._lines = lines
        self._texts = ["" if line.is_code else narrow(line.text) for line in lines]
        self._labels = [grammar.label_of_option(text) for text in self._texts]
        self._open: Item | None = None
        self._waiting: list[Line] = []
        # Where waiting lines go if they continue what is above them.
        self._tail: list[Line] | None = None
        self._type, self._pictures = "", list[Line]()
        self._part = ""
        # The questions since the last list of keys, and their numbers.
        self._unlisted: list[Item] = []
        self._numbers: set[str] = set()
        self._early_keys: list[key_lists.Key] = []
        at = 0
        while at < len(lines):
            at = self._key_list(at) or self._line(at)
        self._fill(self._early_keys, at, at)

    def _key_list(self, at: int) -> int:
        text = self._texts[at]
        if not self.items and (keys := key_lists.in_a_line(text)):
            self._early_keys += keys
            return at + 1
        if keys := key_lists.unnumbered(text, self._unlisted):
            return self._fill(keys, at, at + 1)
        if not (self._unlisted and key_lists.could_start(text)):
            return 0
        keys, end = key_lists.read_list(self._lines, at, self._unlisted, self._numbers)
        return self._fill(keys, at, end) if keys else 0

    def _fill(self, keys: list[key_lists.Key], start: int, end: int) -> int:
        self._close()
        self.stray_keys += key_lists.fill(self._unlisted, keys)
        self.listed += self._lines[start:end]
        self._unlisted, self._numbers = [], set()
        return end

    def _line(self, at: int) -> int:
        line, text, label = self._lines[at], self._texts[at], self._labels[at]
        start = grammar.start_of_question(text)
        if (
            label
            and label[:2] == (grammar.ROMAN, 0)
            and self._open
            and len(self._open.options) == 8
        ):
            label = label._replace(alphabet=grammar.LATIN, index=8)
        if _RULE.fullmatch(text):
            if text[0] not in "_.…":  # Those are lines to write on.
                self._close()
        elif self._open and self._is_furniture(at):
            self.other.append(line)
        elif label and self._is_option(at, label, start):
            self._option(line, label)
        elif start:
            self._close()
            self._begin(start, line, [line.part(start.end)])
        elif role := self._role(at):
            self._note(at, *role)
        elif (type := grammar.type_of(text)) and self._leads_a_question(at):
            self._close()
            self._type = type
        elif (picture := _PICTURE.fullmatch(text)) and self._leads_a_question(at):
            self._pictures.append(replace(line, text=f"[Picture: {picture[1]}]", looks=()))
        else:
            if grammar.heads_a_part(text):
                line = replace(line, is_heading=True)
            if line.is_heading and not self._is_prompt(at):
                self._close()
                self._part = text
            self._waiting.append(line)
        return at + 1

    def _is_furniture(self, at: int) -> bool:
        """Moodle's printed review also says how the learner did, and heads the key "Feedback"."""
        text, below = self._texts[at], "".join(self._texts[at + 1 : at + 2])
        if text == "Feedback":
            return bool(grammar.role_of(below))
        is_outcome = text in ("Correct", "Incorrect", "Complete", "Not yet answered")
        return bool(grammar.FURNITURE.fullmatch(below if is_outcome else text))

    def _leads_a_question(self, at: int) -> bool:
        return any(map(grammar.start_of_question, self._texts[at + 1 : at + 4]))

    def _is_prompt(self, at: int) -> bool:
        """A PDF's question in bold type passes for a heading."""
        item, below = self._open, self._labels[at + 1 : at + 2]
        if item is None or item.options or item.is_answered:
            return False
        is_empty = not (self._waiting or item.prompt[0].text)
        return is_empty or any(label and label.alphabet != DIGITS for label in below)

    def _is_option(self, at: int, label: Label, start: Start | None) -> bool:
        item, line = self._open, self._lines[at]
        options = item.options if item and not item.is_answered else []
        if label.alphabet == DIGITS and start:
            return self._is_numbered_option(at, label, start, options)
        if label.alphabet == BULLETS:
            if ":" in self._texts[at] and grammar.role_of(self._texts[at]):
                return False
            if options and self._goes_on(label):
                return options[0].label.alphabet == BULLETS
        elif label.index:
            is_new = all(option.label.index != label.index for option in options)
            is_near = label.index == len(options) or not (self._waiting or line.after_gap)
            return (
                bool(options) and options[0].label.alphabet == label.alphabet and is_new and is_near
            )
        has_prompt = bool(self._waiting or (item and not item.is_answered))
        return has_prompt and self._has_sibling(at, label)

    def _goes_on(self, bullet: Label) -> bool:
        """Whether it is of the open list. Under a number, a box may have a block of its own."""
        is_numbered = bool(self._open and self._open.start)
        asks = any(line.text.endswith("?") for line in self._waiting)
        return not self._waiting or (bullet.is_box and is_numbered and not asks)

    def _has_sibling(self, at: int, first: Label) -> bool:
        """Without one, "A. Lincoln" starts a question and "A: Paris" answers one."""
        for place in range(at + 1, min(at + _LOOK_AHEAD, len(self._lines))):
            label = self._labels[place]
            if label and label.alphabet == first.alphabet:
                return label.alphabet == BULLETS or 0 < label.index < 4
            is_plain = first.alphabet == BULLETS and not first.is_box
            if is_plain or grammar.start_of_question(self._texts[place]):
                break
        return False

    def _is_numbered_option(
        self, at: int, label: Label, start: Start, options: list[Option]
    ) -> bool:
        item, line, below = (
            self._open,
            self._lines[at],
            next(iter(self._labels[at + 1 : at + 2]), None),
        )
        is_followed = below is not None and below.alphabet == DIGITS and below.style == label.style
        if line.text.endswith("?") or line.is_heading:
            return False
        if not label.index:
            above = self._waiting[-1] if self._waiting else Line("")
            is_alike = above.is_heading and item is None and self._are_headings()
            asks = above.text.endswith("?") or is_alike
            is_open = item is not None and not (options or item.is_answered)
            return (asks or is_open) and is_followed and below is not None and below.index == 1
        if not options or self._waiting or options[-1].label[:2] != (DIGITS, label.index - 1):
            return False
        assert item
        if label.style != options[0].label.style:
            return False
        # Question 5 after the options 1 to 4 has options of its own.
        could_be_next = item.number == str(label.index) and label.style in item.first.text[:6]
        return not (could_be_next and (line.after_gap or (below and below[:2] == (DIGITS, 0))))

    def _are_headings(self) -> bool:
        """Whether the last question was a heading, with no number, over numbered options."""
        last = self.items[-1] if self.items else None
        if last is None or last.start or not last.options:
            return False
        return last.first.is_heading and last.options[0].label.alphabet == DIGITS

    def _option(self, line: Line, label: Label) -> None:
        item = self._open
        is_first = not label.index and not (
            label.alphabet == BULLETS
            and item
            and item.options
            and not item.is_answered
            and self._goes_on(label)
        )
        if is_first and item and item.options and not item.is_answered:
            if [option.head.text for option in item.options] == ["+", "-"]:
                # text2qti's feedback for a right and for a wrong answer.
                item.explanation += item.options[0].lines
                self.other += item.options[1].lines
                item.options, self._tail = [], item.prompt
            elif item.options[0].label.alphabet != label.alphabet and not self._is_marked(item):
                # They were statements, and these options choose among them.
                item.prompt += [
                    x for o in item.options for x in (o.head.then(o.lines[0]), *o.lines[1:])
                ]
                item.options, self._tail = [], item.prompt
            elif not self._waiting:
                item.fault = _("has two sets of options")
        if is_first and self._waiting and (item is None or item.options or item.is_answered):
            prompt = self._take_prompt()
            self._close()
            item = self._begin(None, prompt[0], prompt)
        assert item
        self._attach()
        option = Option(label, line.part(0, label.end), [line.part(label.end)])
        item.options.append(option)
        self._tail = option.lines

    def _is_marked(self, item: Item) -> bool:
        return any(option.label.is_box or option.label.is_ticked for option in item.options)

    def _take_prompt(self) -> list[Line]:
        """Of the waiting lines, those that are a question with no number."""
        lines = self._waiting
        first = len(lines) - 1
        asking = [n for n, line in enumerate(lines) if line.text.endswith(("?", "？", ":"))]
        is_spaced = bool(self.items) or lines[0].number > 0
        if (
            asking
            and asking[-1] > first - _LOOK_AHEAD
            and not any(x.is_heading for x in lines[asking[-1] + 1 :])
        ):
            first = asking[-1]
        while (
            first
            and is_spaced
            and not (
                lines[first].after_gap or lines[first].is_heading or lines[first - 1].is_heading
            )
        ):
            first -= 1
        self._waiting = lines[:first]
        return lines[first:]

    def _role(self, at: int) -> tuple[grammar.Role, int] | None:
        item, text = self._open, self._texts[at]
        if item is None and not self._waiting:
            return None
        label = self._labels[at]
        if item and not (item.options or item.is_answered) and label and label.index == 0:
            is_lone_answer = item.type or label.style == ":" or item.first.text.startswith("Q.")
            if is_lone_answer and label.alphabet not in (BULLETS, DIGITS):
                return "answer", label.end
        role, below_it = grammar.role_of(text), self._labels[at + 1 : at + 2]
        if item and item.is_answered and text.endswith("?") and any(below_it):
            return None  # "Solution: salt in water. What is the solute?"
        if role and role[1] == len(text) and not text.endswith((":", "】")):
            below = "".join(self._texts[at + 1 : at + 2])
            return (
                role
                if item
                and not item.is_answered
                and item.options
                and not grammar.start_of_question(below)
                else None
            )
        return role if role and (item or role[0] == "answer") else None

    def _note(self, at: int, role: grammar.Role, start: int) -> None:
        item, line = self._open, self._lines[at]
        rest = line.part(start)
        if (
            role == "answer"
            and self._waiting
            and (item is None or (item.is_answered and item.keys))
        ):
            prompt = self._take_prompt()
            self._close()
            item = self._begin(None, prompt[0], prompt)
        assert item
        self._attach()
        if role == "about":
            self.other.append(line)
            self._tail = None if item.options or item.is_answered else item.prompt
        elif role == "answer":
            below = next(iter(self._labels[at + 1 : at + 2]), None)
            is_letter = len(rest.text.strip("()[].")) == 1
            leads_options = is_letter and below and below[:2] == (grammar.LATIN, 0)
            item.is_answered = bool(item.options or not leads_options)
            self._tail = item.explanation
            item.key_lines.append(line)
            item.keys += [rest.text] if rest.text.strip("_.… ") else []
            item.awaits_key = not rest.text
        else:
            self._tail = item.explain(line)

    def _begin(self, start: Start | None, first: Line, prompt: list[Line]) -> Item:
        keys = [start.key] if start and start.key else []
        self._open = Item(
            start, first, prompt, self._type, self._part, keys=keys, pictures=self._pictures
        )
        self._open.follows_list = len(self._unlisted) < len(self.items)
        self._unlisted.append(self._open)
        self._numbers.add(self._open.number or str(len(self._unlisted)))
        self.items.append(self._open)
        self._type, self._pictures, self._tail = "", [], prompt
        return self._open

    def _attach(self, count: int | None = None) -> None:
        taken, self._waiting = self._waiting[:count], self._waiting[len(self._waiting[:count]) :]
        if taken and self._open and self._open.awaits_key:
            self._open.keys.append(taken.pop(0).text)
            self._open.awaits_key = False
        (self.other if self._tail is None else self._tail).extend(taken)

    def _close(self) -> None:
        if item := self._open:
            self._attach(self._continuing(item))
            item.after = list(takewhile(lambda line: not line.is_heading, self._waiting))
        self._open, self._tail = None, None
        self._unlabelled(self._waiting)
        self._waiting = []

    def _continuing(self, item: Item) -> int:
        """How many of the waiting lines are still the open question's."""
        in_prompt = self._tail is item.prompt
        for count, line in enumerate(self._waiting):
            if in_prompt or (item.awaits_key and not count):
                continue
            is_text = bool(item.explanation) and self._tail is item.explanation
            is_empty = (
                not count
                and self._tail is not None
                and not any(x.text for x in self._tail[-1:] or [line])
            )
            goes_on = line.text[0].islower() or line.is_code or bool(line.indent)
            if not is_empty and (
                line.after_gap
                or line.is_heading
                or line.text.endswith("?")
                or not (is_text or goes_on)
            ):
                return count
        return len(self._waiting)

    def _unlabelled(self, lines: list[Line]) -> None:
        """With neither numbers nor labels, a question mark starts a question."""
        item = None
        for line in lines:
            if line.text.endswith(("?", "？", "؟")):
                item = Item(None, line, [line])
                self.items.append(item)
            elif (
                item
                and not line.is_heading
                and not (line.after_gap and len(item.prompt) > 2 and not item.prompt[-1].after_gap)
            ):
                item.prompt.append(line)
            else:
                item = None
                self.other.append(line)
