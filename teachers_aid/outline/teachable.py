"""Tells text that is worth a question from contents pages, reference lists and scraps."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from teachers_aid.outline.parts import Part, Sources
from teachers_aid.text.markdown import plain
from teachers_aid.text.words import UNSPACED

MIN_LETTERS = 50

_CONTENTS_HEADING = re.compile(
    r"(table of )?contents?|index|agenda|list of (figures|tables)|in this \w+|on this page"
    r"|inhalt(sverzeichnis)?|sommaire|table des matières|[ií]ndice|contenido|inhoud|目次|目录",
    re.IGNORECASE,
)
_REFERENCES_HEADING = re.compile(
    r"(\w+ )?(references|sources)( and .*)?|bibliogra\w+|works cited|(further|suggested) readings?"
    r"|literatur(verzeichnis)?|quellen|références|referencias|参考文献",
    re.IGNORECASE,
)
_CONTENTS_LINE = re.compile(r"(\.{4}|…|\. \. \.|\t) ?\d{1,4}$|\]\(#[^()]*\)[\s\d]*$")
_CITATION = re.compile(r"\b(1[89]|20)\d\d\b|https?://|www\.|\bdoi\b|\bISBN\b|^\W*\[")
_FORMAL_CITATION = re.compile(r"^\W{0,4}(\d+\. )?(\[\d+\] |[A-Z][\w'’-]+, [A-Z]\..{0,200}\d{4})")
_PICTURE = re.compile(r"\[Picture[^\[\]]*\]")
_LETTER = re.compile(r"[^\W_]")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")


def gets_questions(parts: Sequence[Part], sources: Sources) -> bool:
    letters = 0
    for _, group in groupby((p for p in parts if not p.is_heading), key=lambda p: p.heading):
        run = list(group)
        if is_listing(run, sources):
            continue
        for part in run:
            text = plain(_PICTURE.sub("", sources.passage(part).text))
            letters += len(_LETTER.findall(text)) + len(_UNSPACED_LETTER.findall(text))
            if letters >= MIN_LETTERS:
                return True
    return False


def is_listing(parts: Sequence[Part], sources: Sources) -> bool:
    """Whether these passages of one section are a contents page or a reference list.

    The heading alone does not decide: in a staff handbook, "References" are letters to write.
    """
    lines = [sources.passage(part).text for part in parts]
    if not lines:
        return False
    structure, index = sources.structures[parts[0].source], parts[0].section

    def mostly(pattern: re.Pattern[str], share: float) -> bool:
        return sum(bool(pattern.search(line)) for line in lines) >= share * len(lines)

    if _CONTENTS_HEADING.fullmatch(structure.unnumbered(index).strip(" :")):
        sentences = sum(line.rstrip().endswith((".", "。")) for line in lines)
        return sentences <= len(lines) / 2
    headings = (structure.unnumbered(i).strip(" :") for i in (index, *structure.ancestors(index)))
    if any(_REFERENCES_HEADING.fullmatch(heading) for heading in headings):
        return mostly(_CITATION, 0.5) or max(map(len, lines)) < 50
    return len(lines) >= 3 and (mostly(_CONTENTS_LINE, 0.7) or mostly(_FORMAL_CITATION, 0.7))
