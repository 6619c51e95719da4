"""What a deck has for its talk's sake: a title slide, thanks, footers and build-ups."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import pairwise

from teachers_aid.outline.matter import pieces, words
from teachers_aid.outline.matter.pieces import Place
from teachers_aid.outline.matter.survey import Survey
from teachers_aid.outline.text import is_named
from teachers_aid.reading.headings.contents import heading_key, is_prose

_TITLE_SLIDE_CHARS = 500
_CLOSING_CHARS = 300
_LONGEST_FOOTER = 120
# Short lines that recur may be the labels of a diagram, or the steps that two recipes share.
_REPEATED_CHARS = 50


def take_footers(survey: Survey) -> None:
    uses: dict[str, list[Place]] = defaultdict(list)
    for index, section in enumerate(survey.sections):
        for number, passage in survey.free(index).items():
            if passage.kind == "paragraph" and len(passage.text) <= _LONGEST_FOOTER:
                text = re.sub(rf"\b{section.location.slide}\b", "#", passage.text)
                uses[text].append((index, number))
    for places in uses.values():
        if len({index for index, _ in places}) >= max(0.6 * len(survey.sections), 4):
            survey.take(pieces.FOOTER, places)


def take_title_slide(survey: Survey) -> None:
    """Its heading stays, to name the course."""
    free = survey.free(0)
    lines = [survey.words(0, number) for number in free]
    if survey.document.title:
        is_cover = sum(passage.kind == "list_item" for passage in free.values()) < 3
    else:
        is_lines = all(p.kind in ("paragraph", "picture", "note") for p in free.values())
        is_signed = any(words.DATE.search(line) or "@" in line for line in lines) and not lines[4:]
        is_cover = (is_lines or is_signed) and not any(map(is_prose, lines))
    if is_cover and sum(map(len, lines)) <= _TITLE_SLIDE_CHARS:
        survey.take(pieces.COVER, ((0, n) for n, p in free.items() if p.mark != "speaker"))


def take_closing_slides(survey: Survey) -> None:
    for index in range(1, len(survey.sections)):
        free = survey.free(index)
        if sum(len(passage.text) for passage in free.values()) > 4 * _CLOSING_CHARS:
            continue
        lines = [line for number in free if (line := survey.words(index, number))]
        name, *rest = [survey.name(index), *lines] if survey.name(index) else lines or [""]
        phrases = [
            phrase for each in re.split(r"[!?¿¡.,:;！？–-]", name) if (phrase := each.strip())
        ]
        if not phrases or not all(words.THANKS.fullmatch(phrase) for phrase in phrases):
            continue
        # "Questions" may head some to think about, and "Contacts" say whom to call.
        others = [line for line in rest if not words.THANKS.fullmatch(line.strip("!?¿¡. "))]
        teaches = any(is_prose(line) or line.endswith("?") for line in others)
        is_contact = words.ADDRESS.search(" ".join(others)) or len(others) <= 2
        is_late = index >= len(survey.sections) - 3
        is_brief = is_late and is_contact and sum(map(len, others)) <= _CLOSING_CHARS
        is_divider = (
            not free and not is_late and len(phrases) == 1 and "?" not in name and "!" not in name
        )
        if (is_brief and not teaches) or not (others or is_divider):
            survey.take_section(pieces.CLOSING, index)


def take_makers(survey: Survey) -> None:
    """Who gives the talk, at its start, and who paid for it, at its end."""
    for index in range(1, count := len(survey.sections)):
        if 3 <= index < count - 4 or len(text := survey.text(index)) > _CLOSING_CHARS:
            continue
        if index < 3 and words.PRESENTER.fullmatch(survey.name(index)) and "." not in text[-1:]:
            survey.take_section(pieces.COVER, index)
        elif index >= count - 4 and words.FUNDED.search(text):
            survey.take_section(pieces.CREDITS, index)


def take_repeats(survey: Survey) -> None:
    """A slide that is built up over several pages stands once, whole."""
    texts = [{n: p.text for n, p in survey.free(i).items()} for i in range(len(survey.sections))]
    for before, after in pairwise(range(len(texts))):
        one, other = survey.sections[before], survey.sections[after]
        if is_named(other) and heading_key(one.heading) != heading_key(other.heading):
            continue
        old, new = texts[before], texts[after]
        if not old or not new or _has_stand_ins(old):
            continue
        if not Counter(old.values()) - Counter(new.values()) and is_named(other):
            survey.take(pieces.REPEATED, ((before, number) for number in old))
            continue
        shared = []
        for (number, text), earlier in zip(new.items(), old.values(), strict=False):
            if text != earlier or other.passages[number].kind not in ("paragraph", "list_item"):
                break
            shared.append(number)
        # An item keeps the one that it is nested under.
        while (
            shared
            and other.passages[shared[-1] + 1 :][:1]
            and other.passages[shared[-1] + 1].text[0] == " "
        ):
            shared.pop()
        if shared and sum(len(new[n]) for n in shared) >= _REPEATED_CHARS * max(len(shared), 2):
            survey.take(pieces.REPEATED, ((after, number) for number in shared))


def _has_stand_ins(texts: dict[int, str]) -> bool:
    """Two placeholders read the same whatever their pictures show."""
    return all(text.startswith("[Picture") for text in texts.values())
