"""OpenDocument and RTF. The old Office formats are tested on the real files."""

from tests.reading.samples import open_document, outline, read, texts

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
