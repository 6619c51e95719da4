"""Text cut into the words, terms and sentences that the checks compare."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from teachers_aid.quality.numbers import DURATION, NUMBER, OUTLINE, in_digits, length_of, value_of

_TYPOGRAPHY = str.maketrans("‘’“”„–—−‑", '\'\'"""----', "\u00ad\u200b")
_LINK_TARGET = re.compile(r"\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]{0,2000})?/?>")
_ESCAPE = re.compile(r"\\(?=[^\w\s]|_)")
LIST_LABEL = re.compile(
    r"[ \t>]*(?:[-*+•][ \t]+)?"
    r"(?:(?:\d{1,3}(?:\.\d{1,3})*[.)]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|[a-z]\.)\s+)?"
)

# Thai, Lao, Khmer, Japanese and Chinese put no space between words; Korean joins particles on.
_UNSPACED = "\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|(?P<outline>{OUTLINE})|(?P<number>{NUMBER})"
    rf"|[^\W\d_{_UNSPACED}][^\W_{_UNSPACED}]*"
)
_ENDING = re.compile(r"(?:ations?|ings?|ment|ions?|ed|ly|e[nr]s?|(?<!s)s|ами|ями|ов|[аоея][мх])$")
_VOWELS = "aeiouyаеиоуыэюяь"
_STEM_LETTERS = 6
_FUNCTION_WORDS = """
    a about according after all also an and any are as at be because been before being both but by
    can could did do does during each for from had has have he her his how i if in into is it its
    many may me might much must my need needs no not of on only or our s shall she should so some
    such t than that the their them then there these they this those to under up upon us was we
    were what when where which while who whom whose why will with within without would you your
    al como con cual cuales cuando cuanto cuantos de debe deben del donde el en es la las lo los
    para por que quien se su sus un una y
    au aux ce ces combien comment d dans des doit doivent du est et faut il l le les ou par pour qu
    quand quel quelle quelles quels qui sont sur une vous
    auf bei das dem den der ein eine einem einen einer fur im ist mit muss mussen sie sind und von
    wann welche welcher welches wer werden wie wird wo zu
    che da deve di e em gli o os qual quale quando quanto um uma
    een het hoe moet van voor wat welke wie zijn
    в где для и из как какие какои когда кто на по с сколько что
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_SENTENCE_END = re.compile(r"""[.!?؟।]["'”’)*_]{0,4}\s+|[。！？]\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:dr|mr|mrs|ms|prof|st|no|nr|fig|sec|art|ex|vs|cf|approx|bzw|ca)|\.\w)$", re.IGNORECASE
)


def as_list(answers: str | Sequence[str] | None) -> list[str]:
    return [answers] if isinstance(answers, str) else [str(answer) for answer in answers or ()]


def tidy(text: str) -> str:
    """The text with plain quotes and dashes and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).split())


def fold(text: str) -> str:
    return tidy(text).casefold()


def visible(markdown: str) -> str:
    """What a reader sees: no link targets, tags or emphasis marks."""
    text = _TAG.sub(" ", _LINK_TARGET.sub("]", markdown))
    return re.sub(r"[*`\[\]]|(?<![^\W_])_|_(?![^\W_])", "", html.unescape(_ESCAPE.sub("", text)))


def words(text: str) -> list[str]:
    """The words without case or accents, and each number in one spelling."""
    return list(_words(in_digits(fold(text))))


def _words(folded: str) -> Iterator[str]:
    if not folded.isascii():
        letters = unicodedata.normalize("NFKD", folded)
        bare = "".join(char for char in letters if unicodedata.category(char)[0] != "M")
        folded = unicodedata.normalize("NFC", bare)
    for match in _WORD.finditer(folded):
        word = match[0]
        if match.lastgroup == "unspaced":
            yield from (word[start : start + 2] for start in range(max(len(word) - 1, 1)))
        else:
            yield str(value_of(word)) if match.lastgroup == "number" else word


def terms(text: str, *, whole: bool = False) -> list[str]:
    """The stems of the words that carry meaning. A length of time is one term.

    Stems are cut short so that related words meet in any language, unless `whole` is set.
    """
    folded = in_digits(fold(text))
    found = [length_of(match) for match in DURATION.finditer(folded)]
    letters = None if whole else _STEM_LETTERS
    for word in _words(DURATION.sub(" ", folded)):
        if word not in FUNCTION_WORDS:
            found.append(_stem(word)[:letters] if word.isalpha() else word)
    return found


def findable_terms(text: str) -> list[str]:
    """The terms, and the parts of each length of time, so that "30" or "days" finds "30 days"."""
    durations = DURATION.finditer(in_digits(fold(text)))
    return terms(text) + [term for match in durations for term in terms(f"{match[1]}; {match[3]}")]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    for shorter in (_ENDING.sub("", word), word.removesuffix("s")):
        if len(shorter) >= 3:
            word = shorter
            break
    if len(bare := word.rstrip(_VOWELS)) >= 3:
        word = bare
    word = word.removesuffix("er") if len(word) > 5 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def has_digit(term: str) -> bool:
    return any(char.isdigit() for char in term)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, after the label of a list item."""
    label = LIST_LABEL.match(text)
    start = label.end() if label else 0
    spans = []
    for end in _SENTENCE_END.finditer(text, start):
        before = text[max(end.start() - 8, 0) : end.start()]
        abbreviated = end[0][0] == "." and _ABBREVIATION.search(before)
        if not abbreviated and not text[end.end() : end.end() + 1].islower():
            spans.append((start, end.start() + len(end[0].rstrip())))
            start = end.end()
    if text[start:].strip():
        spans.append((start, len(text.rstrip())))
    return spans


def excerpt(text: str, limit: int = 80) -> str:
    """The text in quotes, short enough for a message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit].rstrip()}…"'
