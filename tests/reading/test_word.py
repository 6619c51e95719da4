import io

import docx
import pytest

from teachers_aid.chat import Attachment
from teachers_aid.reading import AttachmentPipeline
from teachers_aid.reading.ooxml.word import read_word
from tests.reading.ooxml_files import (
    cell,
    graphic,
    p,
    render,
    rewritten,
    row,
    run,
    style,
    table,
    word,
    word_file,
    xml,
)

COURIER = '<w:rFonts w:ascii="Courier New"/>'
PROSE = p("The kiln must cool for a full day before anyone opens it.")


def mark(kind, content=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{content}</w:fldChar></w:r>'


def instruction(text):
    return mark("begin") + f"<w:r><w:instrText>{text}</w:instrText></w:r>"


def field(text, result):
    return instruction(text) + mark("separate") + result + mark("end")


def picture(attributes):
    content = f"<wp:docPr {attributes}/>{graphic('<pic:pic/>')}"
    return f"<w:r><w:drawing><wp:inline>{content}</wp:inline></w:drawing></w:r>"


def kinds(document):
    return [(passage.kind, passage.text) for passage in document.passages()]


def test_a_file_from_python_docx_is_read_into_located_sections():
    source = docx.Document()
    source.add_heading("Kiln guide", 0)
    source.add_heading("Firing", 1)
    source.add_heading("Loading", 2)
    source.add_paragraph("Check the shelves", style="List Number")
    source.add_paragraph("for cracks", style="List Bullet 2")
    source.add_paragraph("Close the door", style="List Number")
    source.add_paragraph("Slow is safe", style="Quote")
    source.save(buffer := io.BytesIO())

    document = read_word(Attachment.from_bytes(buffer.getvalue(), "kiln.docx"))

    assert document.title == "Kiln guide"
    assert document.text == (
        "Kiln guide\n\n# Firing\n\n## Loading\n\n"
        "1. Check the shelves\n   - for cracks\n2. Close the door\n\n> *Slow is safe*"
    )
    assert str(list(document.passages())[-1].location) == "Firing > Loading"


@pytest.mark.parametrize("extension", ["docm", "dotx", "dotm"])
def test_templates_and_files_with_macros_open(extension):
    file = Attachment.from_bytes(word_file(p("Glaze")).data, f"a.{extension}")
    assert AttachmentPipeline().read(file).text == "Glaze"


def test_a_strict_file_reads_like_a_transitional_one():
    def to_strict(path, data):
        for name in (b"wordprocessingml", b"officeDocument"):
            old = b"schemas.openxmlformats.org/%s/2006" % name
            data = data.replace(old, b"purl.oclc.org/ooxml/" + name)
        return data

    body = p(f'<w:hyperlink r:id="hyperlink">{run("Clay")}</w:hyperlink>')
    file = rewritten(word_file(body, links={"hyperlink": "https://example.org"}), to_strict)

    assert read_word(file).text == "[Clay](https://example.org)"


def test_deleted_and_moved_away_text_is_left_out_and_insertions_are_kept():
    body = p(
        f"{run('Fire ')}<w:del>{run('never ')}</w:del><w:moveFrom>{run('slowly')}</w:moveFrom>"
        f"<w:ins>{run('pots ')}</w:ins><w:moveTo>{run('slowly')}</w:moveTo>"
    )
    assert word(body).text == "Fire pots slowly"


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    body = p("Wedge the ", "<w:rPr><w:del/></w:rPr>", style="Heading1") + p("clay.")
    assert word(body).text == "Wedge the clay."


def test_formatting_from_before_a_tracked_change_does_not_count():
    before = "<w:rPrChange><w:rPr><w:vanish/><w:b/></w:rPr></w:rPrChange>"
    assert word(p(run("Shown", before))).text == "Shown"


def test_text_hidden_directly_or_through_styles_is_left_out_and_reported():
    styles = style("Key", text="<w:vanish/>") + style("Answer", based_on="Key")
    body = p(run("A", "<w:vanish/>") + run("B", '<w:rStyle w:val="Answer"/>') + run("Question"))
    body += p(run("C") + run("Hint", '<w:vanish w:val="0"/>'), style="Answer")

    document = word(body, styles=styles)

    assert document.text == "Question\n\nHint"
    assert document.notices == ("Hidden text was left out.",)


def test_content_controls_and_other_wrappers_are_looked_through():
    def control(content):
        return f"<w:sdt><w:sdtPr/><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    body = control(p(f"<w:smartTag>{run('a')}</w:smartTag>{control(run('b'))}"))
    body += f"<w:customXml>{table(control(row('c', control(cell('d')))))}</w:customXml>"

    assert word(body).text == "ab\n\n| c | d |\n| --- | --- |"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("a", "<w:b/>") + run("b ", "<w:b/>") + run("c."), "**ab** c."),
        (run("Note:", "<w:b/>") + run("cool."), "<strong>Note:</strong>cool."),
        (run("H") + run("2", '<w:vertAlign w:val="subscript"/>') + run("O"), "H<sub>2</sub>O"),
        (run("Please type ") + run("a*b", COURIER), "Please type `a*b`"),
        (run("old", "<w:strike/>") + run(" new"), "~~old~~ new"),
        (run("Q&A (5 < 6), a_b, #1 [sic] 50%!"), "Q&A (5 < 6), a_b, #1 [sic] 50%!"),
        (run("co\u00adoperate") + "<w:r><w:noBreakHyphen/><w:softHyphen/></w:r>", "cooperate-"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☑"),
        (run("50 ") + run("mW", '<w:rFonts w:ascii="Symbol"/>'), "50 μΩ"),
        (run("one") + "<w:r><w:br/></w:r>" + run("# two"), "one  \n\\# two"),
        (
            f"<w:r><w:ruby><w:rt>{run('かま')}</w:rt><w:rubyBase>{run('窯')}</w:rubyBase>"
            "</w:ruby></w:r>",
            "窯(かま)",
        ),
    ],
)
def test_runs_keep_their_meaning(content, expected):
    assert word(p(content)).text == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (field("DATE", run("1 May")), "1 May"),
        (
            field(r'HYPERLINK \o "tip" "http://a.example/x y" \l "z"', run("go")),
            "[go](http://a.example/x%20y#z)",
        ),
        (field(r'HYPERLINK \l "_Ref1"', run("above")), "above"),
        (field('HYPERLINK "javascript:go()"', run("go")), "go"),
        (
            f'<w:fldSimple w:instr="HYPERLINK http://a.example">{run("go")}</w:fldSimple>',
            "[go](http://a.example)",
        ),
        (
            instruction("IF ")
            + field("REF a", run("x"))
            + mark("separate")
            + run("y")
            + mark("end"),
            "y",
        ),
        (instruction('XE "index entry"') + mark("end") + run("word"), "word"),
        (instruction(r'SYMBOL 112 \f "Symbol"') + mark("end"), "π"),
        (
            mark("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>")
            + mark("end"),
            "☒",
        ),
        (
            mark(
                "begin",
                '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="red"/>'
                '<w:listEntry w:val="blue"/></w:ddList></w:ffData>',
            )
            + mark("end"),
            "blue",
        ),
    ],
)
def test_a_field_gives_what_it_shows(content, expected):
    assert word(p(content)).text == expected


@pytest.mark.parametrize("ending", [p(mark("end")), ""])
def test_the_table_of_contents_is_left_out_even_if_its_field_never_ends(ending):
    body = p(instruction("TOC") + mark("separate") + run("Firing 1"), style="TOC1")
    body += p("Cooling 2", style="TOC2") + ending + p("Firing", style="Heading1")

    document = word(body)

    assert document.text == "# Firing"
    assert document.notices == ("The table of contents was left out.",)


def test_lines_of_code_make_one_fenced_block_with_their_indents():
    body = PROSE + p(run("if hot:", COURIER)) + p() + p("    say('```')", style="SourceCode") + p()
    assert kinds(word(body))[1:] == [("code", "````\nif hot:\n\n    say('```')\n````")]


def test_a_file_typed_wholly_in_courier_is_not_code():
    assert kinds(word(p(run("Dear parents.", COURIER)))) == [("paragraph", "Dear parents.")]


def test_merged_cells_appear_once_and_keep_the_columns_in_line():
    body = table(
        row(cell("Cone", '<w:gridSpan w:val="2"/>'), "a|b"),
        row(cell("Low", '<w:vMerge w:val="restart"/>'), "04", "1060"),
        row(cell("Low", "<w:vMerge/>"), "06", "999"),
        row("gone", "gone", "gone", properties="<w:del/>"),
        row("late", properties='<w:gridBefore w:val="1"/>'),
    )
    assert kinds(word(body)) == [
        ("table_header", "| Cone |  | a\\|b |\n| --- | --- | --- |"),
        ("table_row", "| Low | 04 | 1060 |"),
        ("table_row", "|  | 06 | 999 |"),
        ("table_row", "|  | late |  |"),
    ]


def test_a_nested_table_stays_inside_its_cell():
    body = table(row("outer", cell(table(row("a", "b"), row("c", "d")))))
    assert (
        "<th><table><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></table></th>"
        in render(word(body).text)
    )


def test_a_table_of_one_cell_is_only_a_frame():
    body = table(row(cell(p("Warning", style="Heading2") + p("Hot."))))
    assert word(body).text == "## Warning\n\nHot."


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent>{p('Boxed.')}</w:txbxContent>"
    both = (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>{box}</w:drawing>'
        f"</mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
    assert word(p(run("One ") + both + run("line."))).text == "One line.\n\nBoxed."


def test_a_picture_leaves_a_placeholder_and_is_listed_where_it_stands():
    old_style = '<w:r><w:pict><v:shape alt="A wheel"><v:imagedata/></v:shape></w:pict></w:r>'
    body = p("Tools", style="Heading1") + p(picture('descr="A kiln"'))
    body += p(run("See") + picture("") + old_style + picture('hidden="1"'))

    document = word(body)

    assert kinds(document) == [
        ("picture", "[Picture: A kiln]"),
        ("paragraph", "See [Picture] [Picture: A wheel]"),
    ]
    assert [str(item.location) for item in document.pictures] == ["Tools"] * 3


def test_notes_end_the_section_that_refers_to_them_in_the_order_of_reference():
    def refer(kind, number):
        return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'

    body = p(run("One") + refer("footnote", 9), style="Heading1") + p("Text.")
    body += p("Two", style="Heading1") + table(row("a", cell(p(refer("footnote", 2)))))
    body += p(f"<w:del>{refer('footnote', 3)}</w:del>{run('End')}{refer('endnote', 2)}")
    footnotes = "".join(f'<w:footnote w:id="{n}">{p(f"F{n}")}</w:footnote>' for n in (2, 3, 9))

    document = word(body, footnotes=footnotes, endnotes=f'<w:endnote w:id="2">{p("E")}</w:endnote>')

    notes = [(str(n.location), n.text) for n in document.passages() if n.kind == "note"]
    assert notes == [("One", "[1] F9"), ("Two", "[2] F2"), ("Two", "[i] E")]
    assert "End<sup>[i]</sup>" in document.text


def test_headers_and_footers_appear_once_and_only_if_word_shows_them():
    section = (
        '<w:sectPr><w:headerReference r:id="header{}"/><w:footerReference r:id="footer"/>'
        '<w:headerReference w:type="first" r:id="header3"/></w:sectPr>'
    )
    body = p("Text.", section.format(1)) + section.format(2)
    parts = {"header1": p("Studio"), "header2": p("Studio"), "header3": p("Old draft")}

    document = word(body, footer=p("Revised in May") + p("7"), **parts)

    assert kinds(document) == [
        ("margin", "Studio"),
        ("paragraph", "Text."),
        ("margin", "Revised in May"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chunk.html", "<html><body><h1>Glaze</h1><p>Stir it.</p></body></html>"),
        ("chunk.mht", "Content-Type: text/html\n\n<h1>Glaze</h1><p>Stir it.</p>"),
        ("chunk.docx", word_file(p("Glaze", style="Heading1") + p("Stir it.")).data),
    ],
    ids=["page", "web archive", "word"],
)
def test_an_embedded_document_is_read_in_its_place(name, content):
    body = p("Before.") + '<w:altChunk r:id="aFChunk"/>' + p("After.")
    document = word(body, links={"aFChunk": name}, files={name: content})
    assert document.text == "Before.\n\n# Glaze\n\nStir it.\n\nAfter."


def test_a_chart_gives_its_title():
    chart = xml("c:chartSpace", "<c:chart><c:title><a:p><a:t>Heat</a:t></a:p></c:title></c:chart>")
    body = p('<w:r><w:drawing><c:chart r:id="chart"/></w:drawing></w:r>')
    assert word(body, links={"chart": "c.xml"}, files={"c.xml": chart}).text == "Chart: Heat"


def test_an_embedded_object_leaves_a_placeholder_and_is_reported():
    content = '<v:shape><v:imagedata/></v:shape><OLEObject xmlns="urn:office"/>'
    document = word(p(f"<w:r><w:object>{content}</w:object></w:r>"))
    assert document.text == "[Picture]"
    assert document.notices[0].startswith("Embedded objects")


def test_a_large_initial_stays_in_its_word():
    initial = p(run("K", '<w:sz w:val="120"/>'), '<w:framePr w:dropCap="drop"/>')

    assert word(initial + p("ilns are hot.") + PROSE).text.startswith("Kilns are hot.\n")


def test_a_line_of_code_keeps_its_raised_text():
    power = run("m", COURIER) + run("2", COURIER + '<w:vertAlign w:val="superscript"/>')

    assert word(PROSE + p(power)).text.endswith("`m`<sup>`2`</sup>")
