"""Numbers as list labels show them. The formats go by Word's names."""

from __future__ import annotations

from string import ascii_lowercase

# Past this, letters and Roman numerals grow without bound, so digits are written.
_LARGEST = 3999
_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)
_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": _RUSSIAN,
    "russianUpper": _RUSSIAN.upper(),
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "chicago": "*†‡§",
}
_FIRST_FEW = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノ",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラム",
    "hebrew1": "אבגדהוזחטי",
    "cardinalText": (
        *("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"),
        *("Eleven", "Twelve", "Thirteen", "Fourteen", "Fifteen", "Sixteen", "Seventeen"),
        *("Eighteen", "Nineteen", "Twenty"),
    ),
    "ordinalText": (
        *("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth"),
        *("Tenth", "Eleventh", "Twelfth"),
    ),
}
# The formats of HTML and OpenDocument, which go by their first numeral.
BY_SAMPLE = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_ZEROS = {"decimalFullWidth": "０", "hindiNumbers": "०", "thaiNumbers": "๐"}


def numeral(number: int, style: str) -> str:
    if style == "none":
        return ""
    if not 1 <= number <= _LARGEST:
        return str(number)
    if alphabet := _ALPHABETS.get(style):
        # After z come aa, bb and cc.
        repeats, index = divmod(number - 1, len(alphabet))
        return alphabet[index] * (repeats + 1)
    if number <= len(names := _FIRST_FEW.get(style, ())):
        return names[number - 1]
    if style in ("lowerRoman", "upperRoman"):
        return _roman(number) if style == "lowerRoman" else _roman(number).upper()
    if style == "decimalZero":
        return f"{number:02}"
    if style == "ordinal":
        suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{'th' if number % 100 in (11, 12, 13) else suffix}"
    if zero := _ZEROS.get(style):
        return "".join(chr(ord(zero) + int(digit)) for digit in str(number))
    if number < 100 and style.startswith(("chineseC", "japaneseC", "taiwaneseC")):
        tens, ones = divmod(number, 10)
        digits = ("", *"一二三四五六七八九")
        return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[ones]
    return str(number)


def _roman(number: int) -> str:
    letters = ""
    for value, sign in _ROMAN:
        count, number = divmod(number, value)
        letters += sign * count
    return letters
