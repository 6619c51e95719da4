"""The order in which a question's options are shown."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import sha256

from teachers_aid.quality.options import is_catch_all, truth_of
from teachers_aid.text.numbers import comparable_values
from teachers_aid.text.words import as_list, fold

Option = tuple[str, bool]


def order_options(
    prompt: str, correct: str | Sequence[str], wrong: Sequence[str], index: int
) -> list[Option]:
    """Each option with whether it is a key, for the question at `index` in a run of questions."""
    options = [(text, True) for text in as_list(correct)]
    if not wrong:
        return options
    options += [(text, False) for text in as_list(wrong)]
    last = sorted(option for option in options if is_catch_all(option[0]))
    free = [option for option in options if not is_catch_all(option[0])]
    return (_in_natural_order(free) or _shuffled(prompt, free, index)) + last


def _in_natural_order(options: list[Option]) -> list[Option] | None:
    if {True, False} <= {truth_of(text) for text, _ in options}:
        return sorted(options, key=lambda option: (True, False, None).index(truth_of(option[0])))
    if values := comparable_values([fold(text) for text, _ in options]):
        return [option for _, option in sorted(zip(values, options, strict=True))]
    return None


def _shuffled(prompt: str, options: list[Option], index: int) -> list[Option]:
    shuffled = sorted(options, key=lambda option: _lot(prompt, option[0], index))
    if key := next((option for option in shuffled if option[1]), None):
        shuffled.remove(key)
        # Drawn again: whatever came before the first key is a wrong answer.
        shuffled.sort(key=lambda option: _lot(index, option[0], prompt))
        shuffled.insert(_key_position(index, len(options)), key)
    return shuffled


def _key_position(index: int, count: int) -> int:
    """Deal the positions like cards: each comes up equally often, in a new order every round."""
    # With two cards, the first would give the second away.
    cards = 4 if count == 2 else count
    round_, turn = divmod(index, cards)
    return sorted(range(cards), key=lambda card: _lot(cards, round_, card))[turn] % count


def _lot(*parts: object) -> bytes:
    """A random draw that is the same in every process and Python version."""
    return sha256(ascii(parts).encode()).digest()
