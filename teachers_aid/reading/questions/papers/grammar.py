"""What a line of a paper starts with: a question's number, an option's label, or a word."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from teachers_aid.reading.questions.labels import OTHER_SCRIPTS
from teachers_aid.reading.questions.vocabulary import TICKS, TRUTHS, meaning_of, simplify

BULLETS, DIGITS, CIRCLED = "bullets", "digits", "①②③④⑤⑥⑦⑧⑨⑩"
LATIN, ROMAN = "abcdefghijkl", "roman"
# Before an option's label, these mark it as the key.
SIGNS = "*+=>→"
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi")
_WIDE = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: " ", 0xA0: " "}
_WIDE |= {zero + n: str(n) for zero in (0x660, 0x6F0, 0x966) for n in range(10)}

_TICKED = rf"[\[(] ?[xX*•{TICKS}] ?[\])]|[☒⊠◉⦿{TICKS.replace('√', '')}]\ufe0f?"
_UNTICKED = r"[\[(] {0,3}[\])]|[☐□❏❑○◯✗✘❌]"
_TRUTH = "|".join(TRUTHS)
_BOX = rf"(?P<box>{_TICKED}|{_UNTICKED}|\[(?i:{_TRUTH})\])"
_BULLET = r"(?:[-–+*•◦▪●·]\s+)"
_CLOSE = r"(?: ?(?:[.)\]]+(?:-(?!\d))?|[:、]|[-–—]+(?=\s))|(?=\t))"
_OPTION = re.compile(
    rf"(?P<bullet>{_BULLET})??(?:(?P<star>[{SIGNS}])\s*|{_BOX}\s*)?(?:(?i:option|choice) )?"
    rf"(?:(?P<circled>[{CIRCLED}])|(?P<open>[(\[])?(?:\d+(?:\.\d+)?(?=[a-z]))?"
    rf"(?P<label>(?i:i[iv]|iii|vi)|[^\W\d_]ـ?|\d\d?(?!\.\d))"
    rf"(?P<late>\*)?(?P<close>{_CLOSE})(?!\w\.(?:\W|$)))\s*"
)
_LISTED = re.compile(rf"{_BULLET}?{_BOX}\s*|{_BULLET}")
_LATE_BOX = re.compile(rf"{_BOX}\s+")
_NUMBER = r"(?P<number>\d{1,5}(?:\.\d{1,3}){0,2})"
_STARTS = (
    re.compile(
        rf"(?:NEW )?(?P<word>[^\W\d_]{{1,12}})\.? ?(?i:n[or][.:]?|[#№]|n\.?[°º])? ?"
        rf"{_NUMBER}(?!\w) ?[.):–-]*"
    ),
    re.compile(rf"{_NUMBER}\.? (?P<word>[^\W\d_]{{4,12}})(?::|$)"),
    re.compile(
        rf"(?:_+\s*|\( *(?P<key>[A-J]{{0,6}}) *\) *)?\(?{_NUMBER}"
        r" ?(?:[.)]+-?(?!\d)|[)、:º]|[-–]\s|\t)"
    ),
    re.compile(r"_*(?P<key>[A-J])(?:_+ *|\s{2,}|\t)(?P<number>\d{1,4})[.)] "),
    re.compile(r"(?P<number>\d{1,3}(?:\.\d{1,3}){1,2}) (?=[A-Z¿])"),
    re.compile(r"(?P<number>\d{1,4})\.(?=\d+[^\x00-\x7f])"),
    re.compile(rf"(?:[第問问]|प्रश्न) ?{_NUMBER} ?[题題問]?[.:、]?"),
    re.compile(r"(?P<word>[^\W\d_]{1,12}) ?(?::|$)"),
    re.compile(r"(?P<number>[A-Z]{1,3}-?\d[\dA-Z.-]{1,12})(?= ?\([A-J]\)|$)"),
)
_KEY_IN_HEADING = re.compile(r"\s*[(\[](?P<key>[A-J](?:, ?[A-J])*)[)\]](?:\s*\[[^\]]*\]$|\s*$|\s+)")
_WORDS = re.compile(
    rf"(?:{_BULLET}|[{TICKS}→>]\ufe0f? ?)?[(\[【]?"
    r"([^\d:=】\]?]{1,40}?) ?(?:[:=】\]]|[-–—](?= )|$)\s*"
)
_SENTENCE = re.compile(
    r"(?i)(?:the )?(?:(?:correct|right) )?(?:answers? (?:is|are):?|answer(?= \(?(?-i:[A-J])\)?\.?$)"
    r"|ans\.:?) *"
)
# "La bonne réponse est B." and "B is correct."
_BEFORE_KEY = re.compile(
    r"[^\W\d_]+(?:\. |(?: [^\W\d_]+){1,6}? )(?=\(?[A-Ja-j][.)]{0,2}$|\(?[A-J][.)])"
)
_IS_CORRECT = re.compile(r"(?i:answer |option )?(?=\(?[A-J]\)? is (?:the )?correct\b)")
_SMALL_WORDS = {
    *("the", "is", "are", "s", "la", "le", "les", "die", "de", "es", "est", "ist", "and", "het"),
    *("el", "e", "suggested", "official", "final", "letra", "letter"),
}
_KEYS = simplify(
    "ans sol odp rpta resp rép antw ответы відповіді odpowiedzi cevaplar anahtarı facit fasit "
    "oikea vastaus đáp án उत्तर תשובה נכונה إجابة الإجابات απάντηση σωστή solutions "
    "soluciones soluzioni soluções oplossingen lösungsschlüssel corrigés correction claves scheme "
    "memo memorandum"
).split()
_ABOUT = simplify(
    "points marks difficulty diff topic category level title reference ref source tags hint skill"
).split()
# What a program prints around each question.
FURNITURE = re.compile(
    r"(?i)(?:options|choices|(?:select|choose) one(?: or more)?):|(?:view|show) answer"
    r"|marked out of [\d.,]+|mark [\d.,]+ out of [\d.,]+|flag question|question text|explanation"
)
_TYPE = re.compile(r"(?i:type: *)(\w[\w /-]{0,24})|(M[ABCDRT]|SA|ES|TF|OR|CT|HS|NU|FB|TX)")
_PART = re.compile(
    r"(?i:section|part|parte|partie|teil|sección) [A-Z\d]{1,3}(?:$|[:.]| [-–—(])"
    r"|(?i:end of) .*[^?]$"
)

Role = Literal["answer", "explanation", "about"]


class Start(NamedTuple):
    number: str
    end: int
    key: str = ""
    # It says that it is a question, as a bare number does not.
    is_named: bool = False


class Label(NamedTuple):
    alphabet: str
    index: int  # type: ignore[assignment]
    end: int
    is_ticked: bool = False
    style: str = ""
    is_box: bool = False


def narrow(text: str) -> str:
    """With ASCII for full-width signs and other scripts' digits, each in its place."""
    return text if text.isascii() else text.translate(_WIDE)


def start_of_question(text: str) -> Start | None:
    for pattern in _STARTS:
        if not (found := pattern.match(text)):
            continue
        parts = found.groupdict()
        word, number = parts.get("word"), parts.get("number", "")
        if word and not _names_a_question(word, bool(number)):
            continue
        key, end = parts.get("key") or "", found.end()
        is_named = bool(word) or not number[:1].isdecimal()
        if (stated := _KEY_IN_HEADING.match(text, end)) and not key:
            key, end = stated["key"], stated.end()
        elif re.fullmatch(r"\s*[(\[][^()\[\]]{1,20}[)\]]:?", text[end:]) and is_named:
            end = len(text)  # "(2 marks)"
        return Start(re.sub(r"^0+(?=\d)", "", number), end, key, is_named)
    return None


def _names_a_question(word: str, is_numbered: bool) -> bool:
    word = simplify(word)
    if is_numbered:
        return meaning_of(word) in ("question", "item") or word in ("cau", "no", "soal", "zadanie")
    return meaning_of(word) == "question" and not word.endswith(("s", "en"))


def label_of_option(text: str) -> Label | None:
    found = _OPTION.match(text)
    if found and (place := place_of(found["circled"] or found["label"])):
        box, end = found["box"], found.end()
        if not box and (late := _LATE_BOX.match(text, end)):
            box, end = late["box"], late.end()
        # A star after the label belongs to the text until the whole paper shows otherwise.
        is_ticked = bool(found["star"] or found["late"]) or is_a_tick(box)
        style = (found["open"] or "") + (found["close"] or "").strip()
        return Label(*place, end, is_ticked, style, bool(box))
    if (found := _LISTED.match(text)) and (found["box"] or found.end() < len(text)):
        box = found["box"]
        return Label(BULLETS, 0, found.end(), is_a_tick(box), text[0], bool(box))
    return None


def is_a_tick(box: str | None) -> bool:
    return bool(box and (re.fullmatch(_TICKED, box) or TRUTHS.get(box.strip("[]").lower())))


def place_of(label: str, within: str = "") -> tuple[str, int] | None:
    """Its alphabet, and its place in that from 0. Only `within` Latin is "i" the ninth."""
    if label in CIRCLED:
        return CIRCLED, CIRCLED.index(label)
    if label.isdecimal():
        return (DIGITS, int(label) - 1) if 0 < int(label) <= 12 else None
    letter = simplify(label.rstrip("ـ"))
    if letter in _NUMERALS and within != LATIN:
        return ROMAN, _NUMERALS.index(letter)
    found = (each for each in (tuple(LATIN), *OTHER_SCRIPTS) if letter in each)
    return next((("".join(alphabet), alphabet.index(letter)) for alphabet in found), None)


def role_of(text: str) -> tuple[Role, int] | None:
    """What a line such as "Answer: B" holds, and where that starts."""
    if found := _SENTENCE.match(text) or re.match(r"R[:/] *(?=[A-Ja-j]\)?$)", text):
        return "answer", found.end()
    if found := _IS_CORRECT.match(text):
        return "answer", found.end()
    if (found := _BEFORE_KEY.match(text)) and _names_the_key(_words_of(found[0])):
        return "answer", found.end()
    if text.lower().startswith("your answer"):
        return "about", 0
    if text.startswith(("@ ", "~ ", "... ")):
        return "explanation", text.index(" ")
    if not (found := _WORDS.match(text)):
        return None
    if (
        re.fullmatch(r"\w+ [A-J]", found[1])
        and meaning_of(simplify(found[1][:-2])) == "explanation"
    ):
        return "explanation", found.end()
    words = _words_of(found[1])
    if _names_the_key(words):
        return "answer", found.end()
    if ":" in found[0] or "】" in found[0]:
        if {meaning_of(word) for word in words if word not in _ABOUT} == {"explanation"}:
            return "explanation", found.end()
        if len(words) == 1 and words[0] in _ABOUT:
            return "about", found.end()
    return None


def _words_of(label: str) -> list[str]:
    return [w for w in re.findall(r"[^\s()/&.'’]+", simplify(label)) if w not in _SMALL_WORDS]


def _names_the_key(words: list[str]) -> bool:
    meanings = {"answer" if word in _KEYS else meaning_of(word) for word in words}
    keys = {"answer", "correct", "solution"}
    return bool(meanings & keys) and meanings <= {*keys, "option", "explanation"}


def heads_keys(text: str) -> bool:
    """As "Answer key", "Answers to part B" and "Soluciones:" do."""
    words = re.findall(r"[^\s:()=*_,–—-]+", simplify(text[:80]))
    if len(text) > 80 or len(words) > 9 or text.endswith(("?", ".")):
        return False
    return any(w in _KEYS or meaning_of(w) in ("answer", "correct", "solution") for w in words)


def heads_a_part(text: str) -> bool:
    return len(text) < 60 and bool(_PART.match(text))


def type_of(text: str) -> str:
    """The kind that a line above a question states, as Respondus and its like have it."""
    found = _TYPE.fullmatch(text)
    return (found[1] or found[2]) if found else ""
