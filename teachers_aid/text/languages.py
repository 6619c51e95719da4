"""What matching words needs to know of a language: its function words and its stems."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import snowballstemmer  # type: ignore[import-untyped]

ENGLISH = "english"

# By Snowball's name for the language, without accents.
_FUNCTION_WORDS = {
    ENGLISH: """
        a about according after all also an and any are as at be because been before being both but
        by can could did do does during each for from had has have he her his how i if in into is it
        its many may me might much must my need needs no not of on only or our s shall she should so
        some such t than that the their them then there these they this those to under up upon us
        was we were what when where which while who whom whose why will with within without would
        you your""",
    "spanish": """
        a al como con cual cuales cuando cuanto cuantos de debe deben del donde el en es la las lo
        los no para por que quien se su sus un una y""",
    "french": """
        a au aux ce ces combien comment d dans de des doit doivent du en est et faut il l la le les
        on ou par pour qu quand que quel quelle quelles quels qui se sont sur un une vous""",
    "german": """
        an auf bei das dem den der des ein eine einem einen einer fur im in ist mit muss mussen sie
        sind und von wann was welche welcher welches wer werden wie wird wo zu""",
    "italian": "a al che con da del deve di e gli i il in la le lo quale quando quanto un una",
    "portuguese": "a as como da de deve do e em no o os para por qual quando quanto que se um uma",
    "dutch": "de een en het hoe in is moet of van voor wat welke wie zijn",
    "russian": "в где для и из как какие какой когда кто на по с сколько что",
}
_BY_LANGUAGE = {name: frozenset(listed.split()) for name, listed in _FUNCTION_WORDS.items()}
FUNCTION_WORDS: frozenset[str] = frozenset().union(*_BY_LANGUAGE.values())
# A word in one of these scripts tells its language by itself.
_SCRIPTS = (("α", "ω", "greek"), ("а", "ґ", "russian"), ("ء", "ي", "arabic"))
# A stemmer keeps the word that it is working on.
_stemming = threading.Lock()


def likeliest_language(words: Iterable[str]) -> str:
    """The language to stem these words in, and whatever is compared with them."""
    counts = Counter(word for word in words if word in FUNCTION_WORDS)
    return max(_BY_LANGUAGE, key=lambda name: sum(counts[word] for word in _BY_LANGUAGE[name]))


def function_share(words: Sequence[str], language: str) -> float:
    """How many of the words are function words of the language. In its prose, about two in five."""
    return sum(word in _BY_LANGUAGE[language] for word in words) / max(len(words), 1)


@lru_cache(maxsize=50_000)
def stem(word: str, language: str) -> str:
    language = next((name for low, high, name in _SCRIPTS if low <= word[0] <= high), language)
    with _stemming:
        return str(_stemmer(language).stemWord(word))


_stemmer = lru_cache(snowballstemmer.stemmer)
