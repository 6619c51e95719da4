"""Checks the host's own words, which go into prompts, tool names and pages."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from teachers_aid.conf import Config, suggest

_WORD = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+){0,2}")
_MAX_LENGTH = 30
# propose_<word> must not be the name of another tool.
_RESERVED = ("create", "update", "delete", "attach", "detach", "import")


def tool_word(word: str, fallback: str) -> str:
    """The word as it stands in a tool's name, where providers allow only ASCII."""
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().lower()
    return "_".join(re.findall("[a-z0-9]+", plain)) or fallback


def vocabulary_faults(config: Config) -> Iterator[tuple[str, str]]:
    words = {name: config.VOCABULARY.get(name, name) for name in config.ENTITIES}
    for name, word in config.VOCABULARY.items():
        where = f"TEACHERS_AID['VOCABULARY'][{name!r}]"
        spelling = tool_word(word, name)
        others = [other for other in words if other != name]
        if name not in words:
            yield f"{where} is not an entity.", suggest(name, words)
        elif len(word) > _MAX_LENGTH or not _WORD.fullmatch(_without_marks(word)):
            hint = f"Use one to three words of letters, {_MAX_LENGTH} characters at most."
            yield f"{where} is not a plain name.", hint
        elif "approv" in spelling.replace("_", ""):
            yield f"{where} would put 'approve' into a tool's name.", "Choose another word."
        elif spelling in (*_RESERVED, *others, *(tool_word(words[o], o) for o in others)):
            yield f"{where} is {word!r}, which already names something else.", "Choose another."


def _without_marks(word: str) -> str:
    # Many scripts write vowels as combining marks, which a regular expression's \w leaves out.
    return "".join(char for char in word if not unicodedata.category(char).startswith("M"))
