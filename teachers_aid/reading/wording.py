"""Phrases that notices share."""

from collections.abc import Iterable, Sequence


def on_pages(numbers: Sequence[int]) -> str:
    return f"page{'s' * (len(numbers) > 1)} {ranges(numbers)}"


def ranges(numbers: Iterable[int]) -> str:
    """Rising numbers as people write them: "2, 5–9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] + 1 == number:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    shown = [str(first) if first == last else f"{first}–{last}" for first, last in runs[:20]]
    return ", ".join(shown) + (" and more" if len(runs) > len(shown) else "")
