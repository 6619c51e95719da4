"""Whether a model has slipped into another language."""

from __future__ import annotations

from teachers_aid.quality.finding import Finding
from teachers_aid.text.languages import FUNCTION_WORDS, function_share, likeliest_language
from teachers_aid.text.markdown import plain
from teachers_aid.text.words import words

# The opening clears nearly every text, and only the others are looked at further.
_SAMPLE_CHARS = (500, 20_000)
_MIN_WORDS = 8
_PROSE_SHARE = 0.25
_SHARED_WORDS = 0.25


def check_language(what: str, text: str, *references: str) -> list[Finding]:
    """A finding only if the text is plainly in a language that none of the references is in."""
    language = ""
    for size in _SAMPLE_CHARS:
        language = _foreign_language(text[:size], [each[:size] for each in references])
        if not language:
            return []
    message = f"The {what} is in {language.title()}, and its source is not. Keep to one language."
    return [Finding("wrong_language", message)]


def _foreign_language(text: str, references: list[str]) -> str:
    own = _words(text)
    language = likeliest_language(own)
    share = function_share(own, language)
    if len(own) < _MIN_WORDS or share < _PROSE_SHARE:
        return ""
    content = set(own) - FUNCTION_WORDS
    for reference in map(_words, references):
        if not reference or function_share(reference, language) > share / 3:
            return ""
        # Slides and tables have few function words in any language.
        if len(content.intersection(reference)) >= _SHARED_WORDS * len(content):
            return ""
    return language


def _words(markdown: str) -> list[str]:
    return [word for word in words(plain(markdown)) if word.isalpha()]
