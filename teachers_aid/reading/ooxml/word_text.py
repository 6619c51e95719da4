"""Walks Word's paragraphs, runs and tables, as they show with all changes accepted."""

from __future__ import annotations

from collections.abc import Iterator

from teachers_aid.reading import visibility
from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml import fonts
from teachers_aid.reading.ooxml.blocks import Block, Note, Paragraph, Table
from teachers_aid.reading.ooxml.equations import equation
from teachers_aid.reading.ooxml.names import VAL, M, R, W, attribute, integer
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.ooxml.word_drawings import Drawing
from teachers_aid.reading.ooxml.word_embedded import read_embedded
from teachers_aid.reading.ooxml.word_fields import Fields, link_address
from teachers_aid.reading.ooxml.word_ground import Ground
from teachers_aid.reading.ooxml.word_notes import Notes
from teachers_aid.reading.ooxml.word_numbering import Numbering
from teachers_aid.reading.ooxml.word_styles import RunFormat, Styles
from teachers_aid.reading.spans import NOTE_MARK, RAISED, UNDERLINED, Span, is_blank, raw_text
from teachers_aid.translation import gettext

_P, _P_PR, _R, _R_PR, _T = W + "p", W + "pPr", W + "r", W + "rPr", W + "t"
_P_STYLE, _FRAME, _SECTION = W + "pStyle", W + "framePr", W + "sectPr"
_FIELD_MARK, _INSTRUCTION = W + "fldChar", W + "instrText"
_REMOVED = (W + "del", W + "moveFrom")
_EQUATIONS = (M + "oMath", M + "oMathPara")
_BOOKMARK = W + "bookmarkStart"
_BLOCKS = frozenset((_P, _BOOKMARK, W + "tbl", W + "altChunk", *_EQUATIONS))
_ROWS, _CELLS = frozenset([W + "tr"]), frozenset([W + "tc"])
_NO_CONTENT = frozenset((*_REMOVED, _P_PR, W + "sdtPr", W + "tcPr", W + "trPr", W + "sectPr"))
_DRAWINGS = (W + "drawing", W + "pict", W + "object")
_CHARACTERS = {
    W + "tab": "\t",
    W + "ptab": "\t",
    W + "br": "\n",
    W + "cr": "\n",
    W + "noBreakHyphen": "-",
}
_PAGE_END = W + "lastRenderedPageBreak"
_BLACK = ("", "000000")
_MAX_SPAN = 64
_MAX_HEADING = 300


class WordFile:
    """What every flow of text in one file shares."""

    def __init__(self, document: Part) -> None:
        self.styles = Styles(document.first_root("styles"))
        self.ground = Ground(document, self.styles)
        self.numbering = Numbering(document.first_root("numbering"), self.styles)
        # The entries of the table of contents, which is left out.
        self.contents: list[str] = []
        self.notes = {
            W + "footnoteReference": Notes(document, "footnote", "decimal"),
            W + "endnoteReference": Notes(document, "endnote", "lowerRoman"),
        }

    def read(self, container: Element, part: Part) -> list[Block]:
        return _Flow(self, part).blocks(container)


def _read_body(document: Part) -> list[Block]:
    return WordFile(document).read(document.root, document)


class _Flow:
    """One flow of text: the body, a note, a header or a text box."""

    def __init__(self, file: WordFile, part: Part) -> None:
        self._file = file
        self._part = part
        self._fields = Fields()
        # The paragraph being read: its style, its text, and the notes and boxes that hang on it.
        self._element: Element
        self._style = ""
        self._look = RunFormat()
        self._spans: list[Span] = []
        self._attached: list[Block] = []
        self._size = 0
        self._is_coloured = True
        self._bookmarks: list[str] = []
        self._page = self._first_page = 1

    def blocks(self, container: Element) -> list[Block]:
        found: list[Block] = []
        for child in _children(container, _BLOCKS):
            if child.tag == _P:
                found += self._paragraph(child)
                continue
            if child.tag == _BOOKMARK:
                self._bookmarks.append(child.get(W + "name", ""))
                continue
            found += self._unfinished()
            if child.tag == W + "tbl":
                found += self._table(child)
            elif child.tag == W + "altChunk":
                found += read_embedded(self._part.content(child.get(R + "id")), _read_body)
            else:
                found.append(Paragraph(equation(child)))
        return found + self._unfinished()

    def _unfinished(self) -> list[Block]:
        return self._finish(Paragraph([])) if self._spans or self._attached else []

    def _finish(self, paragraph: Paragraph) -> list[Block]:
        paragraph.spans, paragraph.size = self._spans, self._size
        paragraph.is_coloured, paragraph.page = self._is_coloured, self._first_page
        if self._bookmarks and self._spans:
            paragraph.bookmarks, self._bookmarks = tuple(self._bookmarks), []
        found = [paragraph, *self._attached]
        self._spans, self._attached, self._size, self._is_coloured = [], [], 0, True
        return found

    def _paragraph(self, element: Element) -> list[Block]:
        styles, fields = self._file.styles, self._fields
        properties = _child(element, _P_PR)
        stated = {} if properties is None else {child.tag: child for child in properties}
        named, mark, frame = stated.get(_P_STYLE), stated.get(_R_PR), stated.get(_FRAME)
        self._style = styles.default if named is None else named.get(VAL, "")
        self._look = styles.run(self._style, None)
        layout = styles.paragraph(self._style)
        if len(stated) > (named is not None):
            layout = layout.changed_by(properties)
        in_contents = fields.in_contents
        self._page += layout.opens_page
        self._element = element
        self._inline(element, "")
        self._page += _SECTION in stated
        fields.in_instruction = False  # A field left open must not swallow the rest of the file.
        if mark is not None and any(child.tag in _REMOVED for child in mark):
            return []  # The paragraph's end was deleted, so its text runs on into the next.
        if frame is not None and frame.get(W + "dropCap") in ("drop", "margin"):
            self._size = 0
            return []  # A large initial is stored as a paragraph before its word.
        if (self._look if mark is None else styles.run(self._style, mark)).hidden and is_blank(
            self._spans
        ):
            return self._unfinished()
        if (in_contents or fields.in_contents) and _is_contents_entry(element, layout.role):
            self._part.package.notice(gettext("The table of contents was left out."))
            self._file.contents.append(raw_text(self._spans).strip())
            return self._finish(Paragraph([]))[1:]
        label, depth = self._file.numbering.next_label(layout, self._style)
        # People also use a heading style to make a whole paragraph stand out.
        level = layout.level if layout.level and len(raw_text(self._spans)) <= _MAX_HEADING else 0
        paragraph = Paragraph([], level, label, depth, layout.role, is_centred=layout.is_centred)
        return self._finish(paragraph)

    def _inline(self, parent: Element, link: str) -> None:
        for child in parent:
            tag = child.tag
            if tag == _R:
                self._run(child, link)
            elif tag in _NO_CONTENT:
                continue
            elif tag == _BOOKMARK:
                self._bookmarks.append(child.get(W + "name", ""))
            elif tag == W + "hyperlink":
                target = self._part.address(child.get(R + "id"))
                self._inline(child, link_address(target, child.get(W + "anchor")))
            elif tag == W + "fldSimple":
                self._fields.begin()
                self._fields.instruct(child.get(W + "instr", ""))
                self._fields.separate()
                self._inline(child, link)
                self._fields.end()
            elif tag in _EQUATIONS:
                self._spans += equation(child)
            else:
                self._inline(child, link)

    def _run(self, run: Element, link: str) -> None:
        look = self._look
        for child in run:
            tag = child.tag
            if tag == _T and not look.hidden:
                self._text(child, look, link)
            elif tag == _R_PR:
                look = self._file.styles.run(self._style, child)
            elif tag == _FIELD_MARK:
                self._field_mark(child, look)
            elif tag == _INSTRUCTION:
                self._fields.instruct(child.text or "")
            elif look.hidden:
                if tag == _T and (child.text or "").strip():
                    self._part.package.notice(gettext("Hidden text was left out."))
            else:
                self._special(child, look, link)

    def _text(self, element: Element, look: RunFormat, link: str) -> None:
        text = element.text or ""
        may_hide = (look.ink or look.highlight or look.size < 8) and text.strip()
        if may_hide and self._file.ground.hides(look, self._element, self._style):
            self._part.package.notice(visibility.NOTICE)
            self._add(" ", look, link)
        else:
            self._add(fonts.as_shown(text, look.font), look, link)

    def _add(self, text: str, look: RunFormat, link: str = "") -> None:
        if self._fields.in_instruction:
            self._fields.instruct(text)
        elif text:
            link = link or self._fields.link
            self._spans.append(Span(text, look.format & ~UNDERLINED if link else look.format, link))
            if not (self._size or text.isspace()):
                self._size, self._first_page = look.size, self._page
            if self._is_coloured and (link or look.ink in _BLACK) and not text.isspace():
                self._is_coloured = False

    def _field_mark(self, mark: Element, look: RunFormat) -> None:
        kind = mark.get(W + "fldCharType")
        if kind == "begin":
            self._fields.begin(mark.find(W + "ffData"))
        elif kind == "separate":
            self._fields.separate()
        elif (text := self._fields.end()) and not look.hidden:
            self._add(text, look)

    def _special(self, element: Element, look: RunFormat, link: str) -> None:
        tag = element.tag
        self._page += tag == _PAGE_END or element.get(W + "type") == "page"
        if tag in _CHARACTERS:
            self._add(_CHARACTERS[tag], look, link)
        elif tag == W + "sym":
            self._add(fonts.symbol(_code(element), element.get(W + "font", "")), look, link)
        elif tag in _DRAWINGS:
            drawing = Drawing(element, self._part, lambda box: self._file.read(box, self._part))
            self._spans += [span._replace(link=span.link or link) for span in drawing.pictures]
            self._attached += drawing.blocks
        elif tag in self._file.notes:
            self._note(self._file.notes[tag], element)
        elif tag == W + "ruby":
            for name, after in (("rubyBase", "("), ("rt", ")")):
                for half in element.iterchildren(W + name):
                    self._inline(half, link)
                self._add(after, look, link)
        elif tag == W + "commentReference":
            self._part.package.notice(gettext("Comments were left out."))

    def _note(self, notes: Notes, reference: Element) -> None:
        if found := notes.take(reference):
            label, content = found
            self._spans.append(Span(label, RAISED | NOTE_MARK))
            self._attached.append(Note(label, self._file.read(content, notes.part)))

    def _table(self, element: Element) -> list[Block]:
        rows: list[list[list[Block]]] = []
        for row in _children(element, _ROWS):
            properties = _child(row, W + "trPr")
            if properties is None or _child(properties, W + "del") is None:
                skipped = _empty_cells(integer(attribute(properties, W + "gridBefore")))
                rows.append(skipped + self._cells(row, is_first=not rows))
        if all(len(row) == 1 for row in rows):
            # One cell is a frame around text, and so is one column that holds headings.
            content = [block for row in rows for block in row[0]]
            if len(rows) == 1 or any(isinstance(b, Paragraph) and b.level for b in content):
                return content
        return [Table(rows)]

    def _cells(self, row: Element, is_first: bool) -> list[list[Block]]:
        cells: list[list[Block]] = []
        for cell in _children(row, _CELLS):
            properties = _child(cell, W + "tcPr")
            stated = {} if properties is None else {item.tag: item for item in properties}
            if W + "cellDel" in stated:
                continue
            # Word shows nothing of a cell that the one above has been merged over.
            merge = stated.get(W + "vMerge")
            covered = merge is not None and merge.get(VAL) != "restart" and not is_first
            cells.append([] if covered else self.blocks(cell))
            if (span := stated.get(W + "gridSpan")) is not None:
                cells += _empty_cells(integer(span.get(VAL)) - 1)
        return cells


def _child(parent: Element, tag: str) -> Element | None:
    """Several times faster than find(), on elements with few children."""
    for child in parent:
        if child.tag == tag:
            return child
    return None


def _children(parent: Element, tags: frozenset[str]) -> Iterator[Element]:
    """Children with these tags, looking through content controls and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _NO_CONTENT:
            yield from _children(child, tags)


def _empty_cells(count: int) -> list[list[Block]]:
    return [[] for _ in range(min(count, _MAX_SPAN))]


def _is_contents_entry(paragraph: Element, role: str) -> bool:
    return role == "contents" or attribute(paragraph, W + "hyperlink", W + "anchor") is not None


def _code(symbol: Element) -> int:
    try:
        return int(symbol.get(W + "char", ""), 16)
    except ValueError:
        return 0
