"""Text cut into the words and terms that are compared."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from teachers_aid.text.languages import ENGLISH, FUNCTION_WORDS, likeliest_language, stem
from teachers_aid.text.numbers import DURATION, NUMBER, OUTLINE, in_digits, length_of, value_of

_TYPOGRAPHY = str.maketrans("‘’“”„–—−‑", '\'\'"""----', "\u00ad\u200b")
_SAMPLE_CHARS = 20_000

# Thai, Lao, Khmer, Japanese and Chinese put no space between words; Korean joins particles on.
UNSPACED = "\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(
    rf"(?P<unspaced>[{UNSPACED}]+)|(?P<outline>{OUTLINE})|(?P<number>{NUMBER})"
    rf"|[^\W\d_{UNSPACED}][^\W_{UNSPACED}]*"
)


def as_list(answers: str | Sequence[str] | None) -> list[str]:
    return [answers] if isinstance(answers, str) else [str(answer) for answer in answers or ()]


def tidy(text: str) -> str:
    """The text with plain quotes and dashes and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).split())


def fold(text: str) -> str:
    return tidy(text).casefold()


def words(text: str) -> list[str]:
    """The words without case or accents, and each number in one spelling."""
    return list(_words(in_digits(fold(text))))


def _words(folded: str) -> Iterator[str]:
    if not folded.isascii():
        # "й" is a letter of its own, which Russian endings need.
        letters = unicodedata.normalize("NFKD", folded).replace("и\u0306", "й")
        bare = "".join(char for char in letters if unicodedata.category(char)[0] != "M")
        folded = unicodedata.normalize("NFC", bare)
    for match in _WORD.finditer(folded):
        word = match[0]
        if match.lastgroup == "unspaced":
            yield from (word[start : start + 2] for start in range(max(len(word) - 1, 1)))
        else:
            yield str(value_of(word)) if match.lastgroup == "number" else word


def language_of(texts: Iterable[str]) -> str:
    """The language to stem these texts in, judged by their opening."""
    opening = "".join(islice(chain.from_iterable(f"{text} " for text in texts), _SAMPLE_CHARS))
    return likeliest_language(_words(fold(opening)))


def terms(text: str, language: str = ENGLISH) -> list[str]:
    """The stems of the words that carry meaning. A length of time is one term."""
    return _terms(in_digits(fold(text)), language)


def findable_terms(text: str, language: str = ENGLISH) -> list[str]:
    """The terms, and the parts of each length of time, so that "30" or "days" finds "30 days"."""
    folded = in_digits(fold(text))
    parts = "; ".join(f"{match[1]}; {match[3]}" for match in DURATION.finditer(folded))
    return _terms(folded, language) + _terms(parts, language)


def _terms(folded: str, language: str) -> list[str]:
    found = [length_of(match) for match in DURATION.finditer(folded)]
    for word in _words(DURATION.sub(" ", folded)):
        if word not in FUNCTION_WORDS:
            found.append(stem(word, language) if word.isalpha() else word)
    return found


def has_digit(term: str) -> bool:
    return any(char.isdigit() for char in term)


def excerpt(text: str, limit: int = 80) -> str:
    """The text in quotes, short enough for a message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit].rstrip()}…"'


def so_many(count: int, noun: str) -> str:
    """For our own English messages, and nouns that take an s."""
    return f"{count} {noun}{'s' * (count != 1)}"
