import csv
import datetime
from io import BytesIO, StringIO

import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from teachers_aid.errors import ReadError
from teachers_aid.reading.grids import is_sheet, read_grids
from teachers_aid.reading.sheets.number_format import show_number
from tests.reading.samples import (
    attachment,
    edited,
    open_document,
    png,
    read,
    refusal,
    saved,
    texts,
    workbook,
)


def rows(name, content):
    [grid] = read_grids(attachment(name, content))
    return {row.number: row.cells for row in grid.rows}


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "", "0.3"),
        (1234567890123, "General", "1234567890123"),
        (-5, "General", "-5"),
        (7, "000", "007"),
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (-0.001, "0.00", "0.00"),
        (0.5, "#.##", ".5"),
        (0.625, "0.0%", "62.5%"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-1234.5, "#,##0_);[Red](#,##0)", "(1,235)"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "-"),
        (1_500_000, '0.0,,"M"', "1.5M"),
        (3, '0 "days"', "3 days"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (1.75, "# ?/?", "1 3/4"),
        (0.5, "?/8", "4/8"),
        (0.00012, "0.00E+00", "1.20E-04"),
        (9999, "0.0E+0", "1.0E+4"),
        (42, "@", "42"),
        (5, ";;;", ""),
        (45355, "dd/mm/yyyy", "04/03/2024"),
        (45355, "ddd d mmmm yy", "Mon 4 March 24"),
        (45355.75, "h:mm AM/PM", "6:00 PM"),
        (1.5, "[h]:mm", "36:00"),
        (61.5 / 86400, "mm:ss.0", "01:01.5"),
        (-1, "yyyy", "-1"),
    ],
)
def test_a_number_is_shown_as_excel_shows_it(value, code, shown):
    assert show_number(value, code) == shown


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**13), 10**13).filter(bool))
def test_grouping_and_decimals_agree_with_python(cents):
    assert show_number(cents / 100, "#,##0.00") == f"{cents / 100:,.2f}"


@settings(derandomize=True, max_examples=600, deadline=None)
@given(
    st.floats(),
    st.lists(st.sampled_from([*'0#?.,%/;"\\_*@ 8dmyhs[]', "E+", "[h]", "[>5]", "AM/PM"])).map(
        "".join
    ),
)
def test_no_format_code_stops_a_sheet_from_being_read(value, code):
    assert isinstance(show_number(value, code), str)


def test_rows_keep_their_numbers_and_cells_their_columns():
    book = workbook([], [None, "a*b", None, True], [], ["two\nlines", datetime.date(2024, 3, 4)])

    assert rows("a.xlsx", saved(book)) == {
        2: ["", "a*b", "", "TRUE"],
        4: ["two\nlines", "2024-03-04"],
    }


def test_dates_from_an_old_mac_workbook_are_right():
    book = workbook([datetime.date(2024, 3, 4)])
    book.epoch = CALENDAR_MAC_1904

    assert rows("a.xlsx", saved(book)) == {1: ["2024-03-04"]}


def test_a_sheet_is_a_section_with_its_title_above_a_table():
    document = read(
        "a.xlsx", saved(workbook(["Autumn"], [], [None, "Name", "Mark"], [None, "Jo", 7]))
    )

    assert document.kind == "sheet"
    assert document.text == "# Marks\n\nAutumn\n\n| Name | Mark |\n| --- | --- |\n| Jo | 7 |"
    assert str(list(document.passages())[-1].location) == "sheet Marks, row 4"


def test_what_is_hidden_is_left_out_and_reported():
    book = workbook(["Name", "secret", "Mark"], ["secret"], ["Jo", "secret", 7])
    book.active.row_dimensions[2].hidden = True
    book.active.column_dimensions["B"].hidden = True
    key = book.create_sheet("Key")
    key["A1"], key.sheet_state = "secret", "hidden"

    document = read("a.xlsx", saved(book))

    assert document.text == "# Marks\n\n| Name | Mark |\n| --- | --- |\n| Jo | 7 |"
    assert document.notices == (
        'a.xlsx: hidden sheets were left out ("Key").',
        'a.xlsx, sheet "Marks": hidden rows were left out (2).',
        'a.xlsx, sheet "Marks": hidden columns were left out (B).',
    )


def test_a_cell_merged_downwards_is_in_each_of_its_rows():
    book = workbook(["Title"], [], ["Y7", "Ann"], [None, "Bo"], [None, "Cy"])
    book.active.merge_cells("A1:B2")
    book.active.merge_cells("A3:A4")

    assert rows("a.xlsx", saved(book)) == {
        1: ["Title"],
        3: ["Y7", "Ann"],
        4: ["Y7", "Bo"],
        5: ["", "Cy"],
    }


def test_a_formula_gives_its_saved_result_or_a_notice():
    data = saved(workbook(["Total", "=2+3"]))
    computed = edited(data, "xl/worksheets/sheet1.xml", b"</f>", b"</f><v>5</v>")

    assert rows("a.xlsx", computed) == {1: ["Total", "5"]}
    assert "no saved result" in read("a.xlsx", data).notices[0]


def test_raised_text_and_pictures_are_not_lost():
    book = workbook([CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "-3"))])
    book.active.add_image(Image(BytesIO(png())), "C3")

    document = read("a.xlsx", saved(book))

    assert texts(document, "paragraph") == ["10⁻³"]
    assert len(document.pictures) == len(texts(document, "picture")) == 1


def test_a_styled_cell_in_the_last_row_adds_nothing():
    book = workbook(["a", "b"])
    book.active["XFD1048576"].font = Font(bold=True)

    assert rows("a.xlsx", saved(book)) == {1: ["a", "b"]}


def test_megabytes_of_links_after_the_rows_are_no_obstacle():
    links = b"<hyperlinks>" + b'<hyperlink ref="A1" display="%s"/>' % (b"x" * 500) * 10_000
    end = b"</sheetData>"
    data = edited(
        saved(workbook(["a"])), "xl/worksheets/sheet1.xml", end, end + links + b"</hyperlinks>"
    )

    assert rows("a.xlsx", data) == {1: ["a"]}


def test_an_old_excel_file_is_read_like_a_new_one():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Marks")
    sheet.write(2, 1, 7, xlwt.easyxf(num_format_str="000"))
    sheet.write(2, 2, 0.5, xlwt.easyxf(num_format_str="0%"))
    sheet.write_rich_text(3, 0, ["m", ("2", xlwt.easyfont("escapement superscript"))])
    sheet.write(4, 0, "secret")
    sheet.row(4).hidden = True
    book.add_sheet("Key").visibility = 1

    assert rows("a.xls", saved(book)) == {3: ["", "007", "50%"], 4: ["m²"]}


def test_an_open_document_sheet_is_read_like_an_excel_one():
    table = """<table:table table:name="Marks">
      <table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>
      <table:table-row>
        <table:table-cell table:number-columns-repeated="2"/>
        <table:table-cell office:value="0.5"><text:p>50%</text:p>
          <office:annotation><text:p>secret</text:p></office:annotation></table:table-cell>
      </table:table-row>
      <table:table-row table:visibility="collapse">
        <table:table-cell><text:p>secret</text:p></table:table-cell></table:table-row>
      <table:table-row table:number-rows-repeated="1048570">
        <table:table-cell table:number-columns-repeated="16384"/></table:table-row>
    </table:table>"""

    assert rows("a.ods", open_document("spreadsheet", table)) == {3: ["", "", "50%"]}


@pytest.mark.parametrize(
    "content",
    [
        'Name,Mark\nZoë,"1,5"\n',
        "Name;Mark\r\nZoë;1,5\r\n",
        "Name\tMark\rZoë\t1,5",
        "\ufeffsep=;\nName;Mark\nZoë;1,5\n",
        'Name, Mark\nZoë, "1,5"\n,\n',
        '```csv\nName,Mark\nZoë,"1,5"\n```\n',
    ],
)
def test_a_csv_file_saved_another_way_gives_the_same_rows(content):
    assert rows("a.csv", content) == {1: ["Name", "Mark"], 2: ["Zoë", "1,5"]}


def test_a_title_with_a_comma_does_not_decide_the_separator():
    content = 'Quiz, week 1\n\nName;Code\n"Jo\nAnn";="007"\nBo;8\n'

    assert rows("a.csv", content) == {
        1: ["Quiz, week 1"],
        3: ["Name", "Code"],
        4: ["Jo\nAnn", "007"],
        5: ["Bo", "8"],
    }


def test_an_unclosed_quotation_mark_is_refused_with_its_row():
    assert "row 2 opens a quotation mark" in refusal("a.csv", 'a,b\n1,"2\n3,4\n')


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.lists(st.text('ab,;"\n é', max_size=6).map("x{}y".format), min_size=3, max_size=3),
        max_size=5,
    ),
    st.sampled_from(",;\t"),
)
def test_any_table_comes_back_from_csv_as_it_was_written(table, separator):
    table = [["Name", "Class", "Comment"], *table]
    stream = StringIO()
    csv.writer(stream, delimiter=separator).writerows(table)

    assert list(rows("a.csv", stream.getvalue()).values()) == table


def test_only_spreadsheets_are_sheets():
    assert is_sheet(attachment("misnamed.docx", saved(workbook(["a"]))))
    assert not is_sheet(attachment("a.md", "a,b"))
    with pytest.raises(ReadError, match="not a spreadsheet"):
        read_grids(attachment("a.md", "a,b"))


def test_links_and_chart_titles_follow_the_table_and_comments_are_reported():
    book = workbook(["Video", "Views"], ["Tides", 4], ["https://example.org/moon", 5])
    sheet = book.active
    sheet["A2"].hyperlink = "https://example.org/tides"
    sheet["A3"].hyperlink = "https://example.org/moon"
    sheet["B2"].comment = Comment("secret", "Ada")
    chart = BarChart()
    chart.title, chart.x_axis.title = "Most watched", "Video"
    chart.add_data(Reference(sheet, 2, 2, 2, 3))
    sheet.add_chart(chart, "D1")

    document = read("a.xlsx", saved(book))

    assert texts(document, "note") == ["[Tides](https://example.org/tides)"]
    assert texts(document, "picture") == ["[Picture: Chart: Most watched]"]
    assert document.notices == ('a.xlsx, sheet "Marks": comments were left out.',)
