"""What an option says of itself: "Mars (correct)", "Venus -> wrong answer", "+Mars"."""

from __future__ import annotations

import re
from typing import NamedTuple

from teachers_aid.reading.questions.papers.items import Item
from teachers_aid.reading.questions.vocabulary import TRUTHS, meaning_of, simplify

_WORDS = r"[^\W\d_]+(?: [^\W\d_]+){0,3}"
_VERDICT = re.compile(
    rf"\s(?:[(\[](?P<bracketed>{_WORDS})[)\]]|(?:<[-=]+|←|-*→|[-=]+>|⇒) ?(?P<pointed>{_WORDS})"
    rf"|[-–—]+ (?P<dashed>{_WORDS})|(?P<shouted>(?:IN)?CORRECT(?: ANSWER)?))[.!]?$"
)
_SIGN = re.compile(r"(?:(?<!\*)\*{2,5}| \+|(?P<tick> :\w*check_mark:))$")
_SIGNED = re.compile(r"[+-](?=[^\W\d])")
# These are never the end of an option's own words, as "right" and "key" may be.
_SURE = {"correct", "correcta", "correcto", "correcte", "correta", "corretta"}


class Verdict(NamedTuple):
    # The option without it.
    text: str
    is_right: bool
    is_sure: bool = False


def verdicts_of(item: Item) -> list[Verdict | None]:
    texts = [option.text for option in item.options]
    if not item.options[0].head.text and all(map(_SIGNED.match, texts)):
        return [Verdict(text[1:], text[0] == "+") for text in texts]
    return [_verdict(text) for text in texts]


def _verdict(text: str) -> Verdict | None:
    tail = max(len(text) - 60, 1)
    if sign := _SIGN.search(text, tail):
        return Verdict(text[: sign.start()], True, bool(sign["tick"]))
    if not (found := _VERDICT.search(text, tail)):
        return None
    own, said = text[: found.start()], found[found.lastindex or 0].lower()
    if said in TRUTHS:
        return Verdict(own, TRUTHS[said])
    words = {*simplify(said).split()} - {"the", "this", "is", "la"}
    meanings = {meaning_of(word) for word in words}
    if not meanings <= {"correct", "wrong", "answer", "option"} or meanings <= {"option"}:
        return None
    is_sure = bool(words & _SURE or meanings == {"correct", "answer"})
    is_set_off = found.lastgroup in ("bracketed", "pointed")
    return Verdict(own, "wrong" not in meanings, is_sure and is_set_off)
