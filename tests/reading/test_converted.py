"""OpenDocument, RTF and .ppt. Old Word files are tested on a real one."""

import anydoc
import pytest

from teachers_aid.errors import ReadError
from teachers_aid.reading.converted import old_office
from teachers_aid.reading.converted.ppt_gaps import missed_html
from tests.reading.ppt_files import old_deck
from tests.reading.samples import attachment, open_document, outline, read, texts

STYLES = """
<style:style style:name="up" style:family="text">
  <style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="unseen" style:family="text">
  <style:text-properties text:display="none"/></style:style>
<style:style style:name="skipped" style:family="drawing-page">
  <style:drawing-page-properties presentation:visibility="hidden"/></style:style>
"""


def frame(text, role="outline"):
    box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
    return f'<draw:frame presentation:class="{role}">{box}</draw:frame>'


def test_open_document_text_keeps_what_is_seen_and_nothing_else():
    body = (
        '<text:h text:outline-level="1">Area</text:h>'
        '<text:p>m<text:span text:style-name="up">2</text:span>'
        '<text:span text:style-name="unseen">secret</text:span>'
        "<office:annotation><text:p>secret</text:p></office:annotation></text:p>"
        '<text:section text:display="none"><text:p>secret</text:p></text:section>'
        "<text:p><draw:frame><draw:image/><svg:desc>A square</svg:desc></draw:frame></text:p>"
    )

    document = read("a.odt", open_document("text", body, STYLES, header="Maths"))

    assert document.text == "# Area\n\nm<sup>2</sup>\n\n[Picture: A square]\n\nMaths"
    assert texts(document, "margin") == ["Maths"]


def test_open_document_slides_are_located_and_hidden_ones_reported():
    notes = f"<presentation:notes>{frame('Speak up.', 'notes')}</presentation:notes>"
    body = (
        f"<draw:page>{frame('Fire', 'title')}{frame('Walk.')}{notes}</draw:page>"
        f'<draw:page draw:style-name="skipped">{frame("secret")}</draw:page>'
        f"<draw:page>{frame('Wait.')}</draw:page>"
    )

    document = read("a.odp", open_document("presentation", body, STYLES))

    assert outline(document) == [(1, "Fire"), (1, "Slide 3")]
    assert "Speak up." not in document.without_speaker_notes().text
    assert [(p.text, p.kind, p.location.slide) for p in document.passages()] == [
        ("Walk.", "paragraph", 1),
        ("Speak up.", "note", 1),
        ("Wait.", "paragraph", 3),
    ]
    assert document.notices == ("a.odp: hidden slides were left out (2).",)


def test_rtf_keeps_what_is_seen_and_nothing_else():
    source = (
        r"{\rtf1\ansi{\stylesheet{\s1\b heading 1;}}{\header\pard\b Science\par}"
        r"\pard\s1 Water\par\pard\plain H\sub 2\nosupersub O in m{\super 3}"
        r"{\v secret}{\deleted secret}\par{\pict\pngblip 89504e47}\par}"
    )

    document = read("a.rtf", source)

    assert document.text == "# Water\n\nH<sub>2</sub>O in m<sup>3</sup>\n\n[Picture]\n\nScience"
    assert texts(document, "margin") == ["Science"]


def test_a_list_in_an_rtf_table_keeps_its_labels():
    source = (
        r"{\rtf1\ansi\trowd\cellx2000\cellx4000\pard\intbl Steps\cell"
        r"{\listtext\pard\plain 3.\tab}\pard\intbl\ls1 Stop\par"
        r"{\listtext\pard\plain\f3 \'b7\tab}\pard\intbl\ls2 Look\par"
        r"\pard\intbl Go\cell\row}"
    )

    assert read("a.rtf", source).text.startswith("| Steps | 3. Stop<br>• Look<br>Go |")


def test_open_document_headings_in_a_list_have_its_numbers():
    styles = (
        '<text:list-style style:name="L">'
        '<text:list-level-style-number text:level="1" style:num-format="A" style:num-suffix="."/>'
        '<text:list-level-style-number text:level="2" style:num-format="1" '
        'text:display-levels="2"/>'
        "</text:list-style>"
    )

    def item(level, text, inner=""):
        heading = f'<text:h text:outline-level="{level}">{text}</text:h>'
        return f"<text:list-item>{heading}{inner}</text:list-item>"

    fire = item(1, "Fire", f"<text:list>{item(2, 'Exits')}{item(2, 'Drills')}</text:list>")
    body = f'<text:list text:style-name="L">{fire}{item(1, "Flood")}</text:list>'

    document = read("a.odt", open_document("text", body, styles))

    assert outline(document) == [
        (1, "A. Fire"),
        (2, "A.1 Exits"),
        (2, "A.2 Drills"),
        (1, "B. Flood"),
    ]


def test_old_slides_are_located_and_hidden_ones_reported():
    deck = old_deck(("Fire", "Walk.", False), ("Key", "secret", True), ("Flood", "Climb.", False))

    document = read("a.ppt", deck)

    assert outline(document) == [(1, "Fire"), (1, "Flood")]
    assert [(p.text, p.location.slide) for p in document.passages()] == [
        ("Walk.", 1),
        ("Climb.", 3),
    ]
    assert document.notices == ("a.ppt: hidden slides were left out (2).",)


def test_text_that_one_converter_misses_returns_to_its_slide_unless_that_could_be_hidden():
    deck = old_deck(("Fire", "Walk.", False), ("Flood", "Climb.", False), ("Gas", "Air.", False))
    blocks = anydoc.to_document(deck, "ppt").blocks
    found = [["Fire", "Walk."], ["Flood"], ["Gas", "Air."]]

    assert missed_html(blocks, found, hidden=()) == ["", "<p>Climb.</p>", ""]
    assert missed_html(blocks, found, hidden={2}) == ["", "", ""]


@pytest.mark.usefixtures("in_this_process")
def test_without_office_oxide_old_slides_are_refused_with_the_way_forward(monkeypatch):
    monkeypatch.setattr(old_office, "find_spec", lambda name: None)

    with pytest.raises(ReadError, match=r"teachers-aid\[old-office\]"):
        old_office.read_ppt(attachment("a.ppt", b"any"))
