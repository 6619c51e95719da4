"""Checks the host's own words, which go into prompts, tool names and pages."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping

from teachers_aid.conf import Config, suggest

_WORD = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+){0,3}")
# Letters that show as nothing.
_FILLERS = re.compile("[\u115f\u1160\u3164\uffa0\u034f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# A name has no word that gives an order or addresses its reader, however short it is.
_SENTENCE = re.compile(
    r"\b(?:ignore|disregard|forget|obey|always|never|must|should|don|is|are|you|please|say"
    r"|reveal|delete|publish|everything|all)\b",
    re.IGNORECASE,
)
_MAX_LENGTH = 30
# propose_<word> must not be the name of another tool.
_RESERVED = ("create", "update", "delete", "attach", "detach", "import")


def tool_word(word: str, fallback: str) -> str:
    """The word as it stands in a tool's name, where providers allow only ASCII."""
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().lower()
    return "_".join(re.findall("[a-z0-9]+", plain)) or fallback


def vocabulary_faults(config: Config) -> Iterator[tuple[str, str]]:
    words = {name: config.VOCABULARY.get(name, name.replace("_", " ")) for name in config.ENTITIES}
    for name, word in config.VOCABULARY.items():
        where = f"TEACHERS_AID['VOCABULARY'][{name!r}]"
        if name not in words:
            yield f"{where} is not an entity.", suggest(name, words)
        elif not _is_plain_name(word):
            hint = f"Use a noun of up to three words and {_MAX_LENGTH} characters, in letters only."
            yield f"{where} is not a plain name.", hint
        elif "approv" in tool_word(word, name).replace("_", ""):
            yield f"{where} would put 'approve' into a tool's name.", "Choose another word."
        elif _collides(name, words):
            yield f"{where} is {word!r}, which already names something else.", "Choose another."


def _is_plain_name(word: str) -> bool:
    if len(word) > _MAX_LENGTH or word.count(" ") > 2 or _FILLERS.search(word):
        return False
    is_sentence = " " in word and _SENTENCE.search(word)
    return bool(_WORD.fullmatch(_without_marks(word))) and not is_sentence


def _collides(name: str, words: Mapping[str, str]) -> bool:
    def spellings(entity: str) -> set[str]:
        word = words[entity]
        return {unicodedata.normalize("NFKC", word).casefold(), tool_word(word, entity)}

    taken = {each for other in words if other != name for each in (other, *spellings(other))}
    return not spellings(name).isdisjoint({*taken, *_RESERVED})


def _without_marks(word: str) -> str:
    # Many scripts write vowels as combining marks, which a regular expression's \w leaves out.
    return "".join(char for char in word if not unicodedata.category(char).startswith("M"))
