import io

import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import AttachmentPipeline
from teachers_aid.reading.ooxml.slides import read_slides
from tests.reading.ooxml_files import deck, graphic, line, rewritten, shape, slides_file, xml

BOX = (0, 0, 900, 900)


@pytest.fixture
def source():
    return pptx.Presentation()


def add_slide(source, layout, title):
    slide = source.slides.add_slide(source.slide_layouts[layout])
    slide.shapes.title.text = title
    return slide


def read(source):
    source.save(buffer := io.BytesIO())
    return read_slides(Attachment.from_bytes(buffer.getvalue(), "deck.pptx"))


def texts(document):
    return [passage.text for passage in document.passages()]


def frame(content):
    return f"<p:graphicFrame>{graphic(content)}</p:graphicFrame>"


def test_each_slide_is_a_section_with_its_bullets_and_notes(source):
    add_slide(source, 0, "Rivers").placeholders[1].text = "Year 8"
    slide = add_slide(source, 1, "Erosion")
    slide.placeholders[1].text = "Abrasion\nStones scrape the bed"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    slide.notes_slide.notes_text_frame.text = "Pass the pebble round."

    document = read(source)

    assert (document.kind, document.title) == ("slides", "Rivers")
    assert document.text == (
        "# Rivers\n\nYear 8\n\n# Erosion\n\n- Abrasion\n  - Stones scrape the bed\n\n"
        "Speaker notes: Pass the pebble round."
    )
    note = document.sections[1].passages[-1]
    assert (note.kind, str(note.location)) == ("note", "Erosion, slide 2")
    assert note.mark == "speaker"


def test_placeholders_take_their_position_from_the_layout(source):
    slide = add_slide(source, 4, "Compare")
    for index, text in enumerate(["Upper", "steep", "Lower", "flat"], 1):
        slide.placeholders[index].text = text
    slide.shapes.element.append(slide.placeholders[1].element)

    assert texts(read(source)) == ["Upper", "- steep", "Lower", "- flat"]


def test_merged_cells_appear_once(source):
    table = add_slide(source, 5, "Flow").shapes.add_table(2, 2, *BOX).table
    for cell, text in zip(table.iter_cells(), ["Month", "", "May", "3"], strict=True):
        cell.text = text
    table.cell(0, 0).merge(table.cell(0, 1))

    assert texts(read(source)) == ["| Month |  |\n| --- | --- |", "| May | 3 |"]


def test_a_chart_gives_its_values_as_shown_and_keeps_its_gaps(source):
    data = CategoryChartData(number_format="0%")
    data.categories = ["May", "June"]
    data.add_series("Silt", [None, 0.07])
    data.add_series("Sand", [0.5, 0.25])
    shapes = add_slide(source, 5, "Load").shapes
    chart = shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *BOX, data).chart
    chart.chart_title.text_frame.text = "Share"
    chart.value_axis.axis_title.text_frame.text = "By mass"

    assert read(source).sections[0].body == (
        "Chart: Share\n\nAxes: By mass\n\n"
        "|  | Silt | Sand |\n| --- | --- | --- |\n| May |  | 50% |\n| June | 7% | 25% |"
    )


def test_each_scatter_series_keeps_its_own_x_values(source):
    data = XyChartData()
    data.add_series("A").add_data_point(1, 2.5)
    data.add_series("B").add_data_point(3, 4)
    add_slide(source, 5, "Depth").shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *BOX, data)

    rows = [p.text for p in read(source).passages() if p.kind == "table_row"]
    assert rows == ["| 1 | 2.5 |", "| 3 | 4 |"]


def test_a_newer_kind_of_chart_gives_its_values():
    chart = xml(
        "cx:chartSpace",
        '<cx:data id="0"><cx:strDim><cx:lvl><cx:pt idx="0">Rain</cx:pt></cx:lvl></cx:strDim>'
        '<cx:numDim><cx:lvl><cx:pt idx="0">12</cx:pt></cx:lvl></cx:numDim></cx:data>'
        '<cx:series><cx:tx><cx:v>mm</cx:v></cx:tx><cx:dataId val="0"/></cx:series>',
    )
    document = deck(frame('<cx:chart r:id="c"/>'), links={"c": "c.xml"}, files={"c.xml": chart})
    assert texts(document)[1:] == ["|  | mm |\n| --- | --- |", "| Rain | 12 |"]


def test_smartart_is_a_nested_list_in_its_own_order_even_with_a_loop():
    points = "".join(
        f'<dgm:pt modelId="{name}"><dgm:t>{line(name)}</dgm:t></dgm:pt>'
        for name in ("Mouth", "Spring", "Source")
    )
    links = [
        ("top", "Mouth", 1),
        ("top", "Source", 0),
        ("Source", "Spring", 0),
        ("Spring", "top", 0),
    ]
    joins = "".join('<dgm:cxn srcId="{}" destId="{}" srcOrd="{}"/>'.format(*link) for link in links)
    data = xml("dgm:dataModel", f'{points}<dgm:pt modelId="top" type="doc"/>{joins}')

    document = deck(frame('<dgm:relIds r:dm="d"/>'), links={"d": "d.xml"}, files={"d.xml": data})

    assert texts(document) == ["- Source", "  - Spring", "- Mouth"]


def test_an_equation_is_read_and_not_its_stand_in_picture():
    power = "<m:e><m:r><m:t>𝑥</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup>"
    equation = shape(f"<a:p><a14:m><m:oMath><m:sSup>{power}</m:sSup></m:oMath></a14:m></a:p>")
    both = (
        f'<mc:AlternateContent><mc:Choice Requires="a14">{equation}</mc:Choice>'
        "<mc:Fallback><p:pic/></mc:Fallback></mc:AlternateContent>"
    )
    assert texts(deck(both)) == ["x<sup>2</sup>"]


def test_automatic_numbers_count_past_deeper_items_and_empty_lines():
    number = '<a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr>'
    letter = '<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR"/></a:pPr>'
    items = [("x", number), ("y", letter), ("", number), ("z", number), ("w", letter)]
    document = deck(shape("".join(line(*item) for item in items)))
    assert texts(document) == ["3. x", "   - a) y", "4. z", "   - a) w"]


def test_formats_links_and_pictures_are_kept():
    linked = line("Map", look='<a:rPr b="1"><a:hlinkClick r:id="hyperlink"/></a:rPr>')
    picture = '<p:pic><p:nvPicPr><p:cNvPr descr="A delta"/></p:nvPicPr></p:pic>'

    document = deck(shape(linked) + picture, links={"hyperlink": "https://example.org"})

    assert texts(document) == ["[**Map**](https://example.org)", "[Picture: A delta]"]
    assert document.pictures[0].location.slide == 1


def test_hidden_slides_and_shapes_are_left_out_and_reported():
    document = deck(
        shape("a"), shape("b"), shape("c") + shape("d", attributes='hidden="1"'), hidden=[2]
    )

    assert [(p.text, p.location.slide) for p in document.passages()] == [("a", 1), ("c", 3)]
    assert document.notices == (
        "Hidden shapes were left out.",
        "Slide 2 is hidden and was left out.",
    )


def test_a_footer_appears_once_and_slide_numbers_never():
    slide = shape("Geography", holder="ftr") + shape("4", holder="sldNum")
    assert [(p.kind, p.text) for p in deck(slide, slide).passages()] == [("margin", "Geography")]


def test_a_slide_without_a_title_takes_its_largest_first_line_or_its_number():
    body = shape("Body", (0, 50, 10, 10))
    document = deck(body + shape(line("Deltas", look='<a:rPr sz="4000"/>')), body)
    assert document.text == "# Deltas\n\nBody\n\n# Slide 2\n\nBody"


@pytest.mark.parametrize(
    "boxes",
    [
        [
            (0, 0, 100, 9),
            (0, 10, 45, 9),
            (0, 20, 45, 50),
            (55, 10, 45, 9),
            (55, 20, 45, 50),
            (0, 80, 100, 9),
        ],
        [(x, y, 30, 9) for y in (0, 10, 20) for x in (0, 60)],
        [(x, y, 25, 9) for x in (0, 35, 70) for y in (0, 10, 20)],
        [(0, 2, 20, 20), (30, 0, 20, 20), (60, 1, 20, 20)],
    ],
    ids=["two columns between wide boxes", "terms and meanings", "three cards", "an uneven row"],
)
def test_shapes_are_read_by_position(boxes):
    shapes = [shape(f"s{index}", box) for index, box in enumerate(boxes)]
    assert texts(deck("".join(reversed(shapes)))) == [f"s{index}" for index in range(len(boxes))]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.tuples(*[st.integers(-5, 40)] * 4), st.booleans()), max_size=12))
def test_every_shape_is_read_once_wherever_it_lies(items):
    shapes = "".join(
        ("<p:grpSp>{}</p:grpSp>" if grouped else "{}").format(shape(f"s{index:02}", box))
        for index, (box, grouped) in enumerate(items)
    )
    assert sorted(texts(deck(shapes))) == [f"s{index:02}" for index in range(len(items))]


@pytest.mark.parametrize("extension", ["pptm", "ppsx", "potx"])
def test_shows_templates_and_files_with_macros_open(extension):
    file = Attachment.from_bytes(
        slides_file(shape("Rivers", holder="title")).data, f"a.{extension}"
    )
    assert AttachmentPipeline().read(file).text == "# Rivers"


def test_a_deck_of_blank_slides_is_refused_as_empty():
    with pytest.raises(ReadError, match="no text"):
        AttachmentPipeline().read(slides_file("", ""))


def test_a_cut_off_slide_is_refused_by_name():
    file = rewritten(
        slides_file(shape("a")), lambda path, data: data[:-9] if path == "ppt/1.xml" else data
    )
    with pytest.raises(ReadError, match=r"deck\.pptx is damaged or cut off"):
        read_slides(file)


def test_deeply_nested_groups_are_refused():
    with pytest.raises(ReadError, match=r"deck\.pptx is nested too deeply"):
        deck("<p:grpSp>" * 1000 + "</p:grpSp>" * 1000)
