"""The little English grammar that cutting a sentence needs. In doubt, each rule says no."""

from __future__ import annotations

import re
from collections.abc import Iterator

from teachers_aid.text.languages import FUNCTION_WORDS

ASIDE = re.compile(r" \([^()]*\)")
# An example, a number said twice, or an abbreviation that would give its term away.
_NEEDLESS_ASIDE = re.compile(r" \((?:\d+|(?:e\.g|i\.e|for example)[^()]*|[A-Z]\w*[A-Z]\w*)\)")
# A clause that only explains or adds may be left off. One that limits ("unless", "if") may not.
_ADDITION = re.compile(
    r",? (?:because|so that|in order to|to (?:ensure|avoid|prevent)) "
    r"|, (?:since|which|where|so|to [a-z]+|including) |; "
)
_LIMITS = re.compile(r"\b(?:unless|if|except|however|but|otherwise|only|when)\b")
_DETERMINER = r"(?:[Tt]he|[Aa]n?|your|their|every|each)"
_PREPOSITION = (
    r"(?:in|into|on|onto|at|by|with|within|from|under|before|after|through|via|using|until|over"
    r"|called|known as)"
)
_WORD = r"[^\W_][\w’'‑-]*"
_PHRASE_START = re.compile(rf"(?<= ){_DETERMINER} |(?<= ){_PREPOSITION} (?!{_DETERMINER} )")
_PHRASE_END = re.compile(
    rf"$|,| (?:{_PREPOSITION}|to|for|when|during|if|unless|provided|given|described|listed|used)\b"
)
# After these words comes a part of a phrase, or a clause that no rule can tell from one.
_NO_PHRASE_FOLLOWS = re.compile(r"\b(?:of|and|or|that|sure|ensure|before|after|until|almost) $")
_PHRASE = re.compile(rf"(?:{_DETERMINER} )?(?P<words>{_WORD}(?: {_WORD}){{0,3}})")
# Last words that name nothing, or a thing with so many synonyms that a wrong answer would be one.
_VAGUE = re.compile(
    r"^\d+$|^(?:it|you|situation|other|least|most|way|manner|basis|future|possible|needed|necessary|one|two"
    r"|appropriate|applicable|accordingly|order|addition|time|mind|place|advance|accordance|case"
    r"|compliance|respect|part|number|lot|purpose|goal|aim|idea|thing|result|reason|first|last"
    r"|location|list|text|process|mechanism|system|method|area|level|environment|data|information"
    r"|best|most|main|more|new|next|good|important|own|\S+[^e]ed|\w+n['’]t)s?$",
    re.IGNORECASE,
)
# An adverb, or an adjective that only says that the answer is right.
_NO_CONTENT = re.compile(
    r"once|least|almost|just|very|even|still|always|now|\w+[^p]ly|every|appropriate|correct|proper"
    r"|relevant|approved|necessary|applicable|suitable|desired|corresponding|required"
)
_ACTOR = re.compile(
    r"\b(?:\d?[A-Z]{2,}s?|staff|personnel|teams?|committee|board|agenc(?:y|ies)|\w+(?:ee|ist|ian)s?"
    r"|(?:manag|teach|provid|us|own|offic|work|develop|memb|volunte|research|custom|suppli|driv"
    r"|review|lead|engine|employ|train|learn)ers?|(?:supervis|direct|auth|operat|administrat"
    r"|contract|audit|instruct|coordinat|investigat|vend|visit|distribut|contribut)ors?"
    r"|(?:stud|par|resid)ents?|(?:particip|applic|assist)ants?)$"
)
_ORDER = re.compile(
    rf"(?:^|[,:] )(?:[Pp]lease |[Aa]lways )?(?P<verb>\w+) (?:{_DETERMINER}|all|using) "
    r"|(?:^|[,:] )(?:[Pp]lease )?(?i:add|call|check|clean|contact|cover|dissolve|enter|keep|label"
    r"|measure|notify|put|record|report|rinse|save|send|store|submit|tell|use|wash|wear|write) "
)


def gist(sentence: str) -> str:
    """The sentence without its full stop, and without what it can lose and stay true."""
    sentence = _NEEDLESS_ASIDE.sub("", sentence.removesuffix("."))
    addition = _ADDITION.search(sentence)
    if addition is None or _LIMITS.search(sentence, addition.start()):
        return sentence
    return sentence[: addition.start()]


def noun_phrases(sentence: str) -> Iterator[tuple[int, int]]:
    """The spans of objects whose two ends are sure, with their articles."""
    for opening in _PHRASE_START.finditer(sentence):
        start = opening.start() if re.fullmatch(_DETERMINER, opening[0][:-1]) else opening.end()
        end = _PHRASE_END.search(sentence, opening.end())
        is_whole = not _NO_PHRASE_FOLLOWS.search(sentence[:start])
        if end and is_whole and is_plain_noun_phrase(sentence[start : end.start()]):
            yield start, end.start()


def is_plain_noun_phrase(text: str) -> bool:
    phrase = _PHRASE.fullmatch(text)
    words = phrase["words"].split() if phrase else []
    has_other_words = any(w.lower() in FUNCTION_WORDS or _NO_CONTENT.fullmatch(w) for w in words)
    return bool(words) and not has_other_words and not _VAGUE.match(words[-1])


def is_an_actor(noun_phrase: str) -> bool:
    return bool(_ACTOR.search(noun_phrase))


def is_an_order(opening: str) -> bool:
    verbs = ((match["verb"] or "do it").lower() for match in _ORDER.finditer(f"{opening} the "))
    return any(
        verb not in FUNCTION_WORDS and not re.search(r"(?:[^s]s|ing|ed|ly|once|even)$", verb)
        for verb in verbs
    )
