"""Whether an answer with no options says true or false, or is a word to type."""

from __future__ import annotations

import re
from collections.abc import Iterable

from teachers_aid.reading.questions.vocabulary import FLAGS, TRUTHS, simplify

# True, then false. One of these alone is only a letter.
_PAIRS = "tf vf wf rf pf dy đs ○× 〇× ox √× ✓✗ 对错 對錯"
_SIGNS = [(pair[0], pair[1]) for pair in _PAIRS.split()]
_INITIALS = {"t": True, "v": True, "w": True, "f": False}
_BITS = {"1": True, "0": False}
_TYPED = FLAGS | {true: True for true, _ in _SIGNS} | {false: False for _, false in _SIGNS}
_TYPED |= {"a": True, "b": False, "x": True, "y": True}
_ASKS_FOR_A_WORD = re.compile(r"""[?？]|__|…|[:=]$|(?<!\w)['"‘“„«‚]\w+['"’”“»‘](?!\w)""")
_ASKS_WHETHER = re.compile(r"(?:is|are|was|were|do|does|did|can|has|have|will|should|must) ")


class Truths:
    """Judges each answer in the light of all the table's answers that have no options."""

    def __init__(self, answers: Iterable[str]) -> None:
        words = [simplify(answer) for answer in answers]
        self._signs: dict[str, bool] = {}
        for true, false in _SIGNS:
            if {true, false} <= set(words) and (
                sum(word in (true, false) for word in words) > sum(len(w) == 1 for w in words) * 0.8
            ):
                self._signs = {true: True, false: False}
        self._initials = _BITS if set(words) == _BITS.keys() else _INITIALS
        self._are_initials = set(words) <= self._initials.keys()
        self._are_two_signs = len(words) > len(set(words)) == 2 and max(map(len, words)) == 1
        self._are_usual = sum(word in TRUTHS for word in words) > len(words) / 2

    def read(self, prompt: str, answer: str, *, declared: bool) -> bool | None:
        word = simplify(answer)
        if word in self._signs:
            return self._signs[word]
        if declared:
            return _TYPED.get(word)
        if self._are_initials and word in self._initials and prompt.endswith("."):
            return self._initials[word]
        if word in TRUTHS and (self._are_usual or answer.isupper() or _is_a_claim(prompt)):
            return TRUTHS[word]
        return None

    def is_unknown_sign(self, prompt: str) -> bool:
        """Statements that all have one of two letters, where we cannot tell which is true."""
        return self._are_two_signs and _is_a_claim(prompt)


def _is_a_claim(prompt: str) -> bool:
    """As against "German for 'wrong'?", to which "falsch" is the word asked for."""
    text = simplify(prompt)
    offers_both = {TRUTHS.get(word) for word in re.findall(r"\w+", text)} >= {True, False}
    if offers_both or _ASKS_WHETHER.match(text):
        return True
    is_sentence = text.endswith((".", "。", "!")) or len(text.split()) > 3
    return is_sentence and not _ASKS_FOR_A_WORD.search(prompt)
