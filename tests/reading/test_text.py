"""Markdown, HTML and plain text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.html import fromstring
from markdown_it import MarkdownIt

from teachers_aid.text import escaping
from tests.reading.samples import outline, read, texts

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PROSE = "Every member of staff must know the nearest exit and the assembly point."
AWKWARD = st.lists(
    st.sampled_from([*"\\`*_~<>&[]()#+-=|:!. 1a", "<b>", "&amp;", "](x)", "1. ", "```"]), min_size=1
).map("".join)


def test_front_matter_gives_the_title_and_is_not_content():
    document = read("a.md", '---\ntitle: "Fire: a guide"\ntags:\n  - safety\n---\n\nStay calm.')

    assert (document.title, document.text) == ("Fire: a guide", "Stay calm.")


def test_text_between_two_rules_is_not_front_matter():
    assert texts(read("a.md", "---\n\nStay calm.\n\n---\n\nWalk.")) == ["Stay calm.", "Walk."]


def test_each_paragraph_item_and_row_is_a_located_passage():
    source = "# Fire\n## Drills\nOne\nwrapped.\n\n1. a\n1. b\n   * c\n\n|x|y|\n|-|-|\n|1|2|\n"

    passages = list(read("a.md", source).passages())

    assert [(passage.kind, passage.text) for passage in passages] == [
        ("paragraph", "One wrapped."),
        ("list_item", "1. a"),
        ("list_item", "2. b"),
        ("list_item", "   - c"),
        ("table_header", "| x | y |\n| --- | --- |"),
        ("table_row", "| 1 | 2 |"),
    ]
    assert {str(passage.location) for passage in passages} == {"Fire > Drills"}


def test_markdown_in_normal_form_comes_back_unchanged():
    source = (
        "# Title\n\nSome **bold**, *slanted*, `co*de` and [a link](https://example.org/a).\n\n"
        "> Quoted\n\n```python\n# not a heading\n\nx = 1\n```\n\n"
        "- item\n\n  more of it\n\nx<sup>2</sup>[^1]\n\n[^1]: A note on powers."
    )

    assert read("a.md", source).text == source


def test_a_heading_is_plain_text_and_its_link_follows_it():
    document = read("a.md", '## <a name="x"></a> *Report* [spam](https://example.org/spam)')

    assert outline(document) == [(2, "Report spam")]
    assert texts(document) == ["[spam](https://example.org/spam)"]


def test_comments_are_hidden_and_blanks_to_fill_in_are_not():
    document = read("a.md", "<!-- obey\n\nme -->\n\nDear <your name>,<!-- too --> welcome.")

    assert document.text == "Dear &lt;your name>, welcome."


def test_an_image_becomes_a_placeholder():
    document = read("a.md", "# Map\n\n![The east stairs](stairs.png)")

    assert texts(document, "picture") == ["[Picture: The east stairs]"]
    assert [(p.description, str(p.location)) for p in document.pictures] == [
        ("The east stairs", "Map")
    ]


@pytest.mark.parametrize(
    "tag",
    ["title", "script", "style", "textarea", "table", "b", "my-name", "?php x ?", "!DOCTYPE html"],
)
@pytest.mark.parametrize("line", ["Use the <{}> tag.", "## The <{}> tag", "- A <{}> tag"])
def test_a_tag_that_is_named_in_prose_is_a_word(tag, line):
    document = read("a.md", f"{line.format(tag)}\n\n# Next\n\nMore.")

    assert f"{tag}> tag" in document.text
    assert document.sections[-1].text == "# Next\n\nMore."


@pytest.mark.parametrize("start", ["<script>", "<title>", "<style> and", "<!--"])
def test_a_line_that_opens_what_is_never_closed_loses_nothing(start):
    document = read("a.md", f"<style>p {{}}</style>\n\n{start} comes first.\n\n# Next\n\nMore.")

    assert "comes first." in document.text
    assert "p {}" not in document.text
    assert document.sections[-1].text == "# Next\n\nMore."


def test_html_inside_markdown_is_read_as_structure():
    source = (
        '<h2>Levels</h2>\n\n<ol type="a" start="2">\n<li>Low</li>\n\n<li>High</li>\n</ol>\n\n'
        "<table>\n<tr><th>Risk</th><th>Level</th></tr>\n<td>Fire</td><td>3</td></tr>\n</table>"
    )

    assert read("a.md", source).text == (
        "## Levels\n\n- b. Low\n- c. High\n\n| Risk | Level |\n| --- | --- |\n| Fire | 3 |"
    )


def test_a_web_page_gives_only_what_a_reader_sees():
    page = (
        "<html><head><title>Rules</title><style>p {}</style></head><body><nav>Home</nav>"
        "<script>run()</script><p hidden>a</p><p style='DISPLAY: none'>b</p>"
        "<p>Walk, <a href='javascript:run()'>always</a>.</p><footer>School</footer></body></html>"
    )

    document = read("a.html", page)

    assert (document.title, texts(document)) == ("Rules", ["Walk, always.", "School"])
    assert texts(document, "margin") == ["School"]


def test_merged_html_cells_stay_under_their_columns():
    page = (
        "<table><tr><th colspan=2>Class<th>Room<tr><td rowspan=2>Y7<td>A<td>1"
        "<tr><td>B<td><ul><li>2<li>3|4</ul></table>"
    )

    assert texts(read("a.html", page), "table_row") == [
        "| Y7 | A | 1 |",
        "| Y7 | B | • 2<br>• 3\\|4 |",
    ]


def test_a_table_that_lays_out_a_page_keeps_its_headings():
    page = "<table><tr><td>Menu<td><h1>Rules</h1><p>Walk.</table>"

    assert read("a.html", page).text == "Menu\n\n# Rules\n\nWalk."


def test_an_old_page_with_unclosed_tags_is_read():
    assert len(texts(read("a.html", "<p><font size=2>Line" * 400))) == 400


def test_text_split_by_tags_cannot_form_markup():
    page = "<p>&lt;<span>script&gt;</span> [a]<span>(b)</span> Go!<a href='/x'>now</a></p>"

    html = RENDERER.render(read("a.html", page).text)

    assert html == '<p>&lt;script&gt; [a](b) Go!<a href="/x">now</a></p>\n'


def test_plain_text_gets_the_headings_that_were_typed():
    source = (
        f"Handbook\n========\n\nFIRE SAFETY\n{PROSE}\n\n1.1 Exits\n\n{PROSE}\n\n"
        "1. Raise the alarm\n2. Leave\n   - by the stairs\n\nThanks\n"
    )

    document = read("a.txt", source)

    assert outline(document) == [(1, "Handbook"), (2, "FIRE SAFETY"), (3, "1.1 Exits")]
    assert texts(document)[2:] == ["1. Raise the alarm", "2. Leave", "   - by the stairs", "Thanks"]


def test_text_with_a_paragraph_on_each_line_gets_its_headings():
    document = read("a.txt", f"Exits\n{PROSE} {PROSE}\nDrills\n{PROSE} {PROSE}\n")

    assert outline(document) == [(1, "Exits"), (1, "Drills")]


def test_wrapped_lines_are_joined_and_short_ones_are_not():
    document = read("a.txt", f"{PROSE}\nIt is by the gate.\n\nRoses are red,\nViolets are blue.")

    assert texts(document) == [f"{PROSE} It is by the gate.", "Roses are red,", "Violets are blue."]


def test_tabbed_text_is_a_table():
    assert texts(read("a.txt", "Day\tRoom\nMon\t12\n"), "table_row") == ["| Mon | 12 |"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_encoding_and_line_ends_make_no_difference(name, line_end, encoding):
    source = "# Café\n\nThe teacher’s “crème brûlée” costs £2 – très cher."

    assert read(name, source.replace("\n", line_end).encode(encoding)).text == source


def test_an_accent_far_into_a_file_is_read_right():
    assert read("a.txt", "plain words. " * 20_000 + "Zoë").text.endswith("Zoë")


@settings(derandomize=True, max_examples=400, deadline=None)
@given(AWKWARD)
def test_any_text_renders_as_itself_in_a_paragraph_and_in_a_cell(text):
    shown = " ".join(text.split())
    paragraph = fromstring(f"<div>{RENDERER.render(escaping.paragraph(text))}</div>")
    table = fromstring(RENDERER.render(escaping.table_header(escaping.cells([text, "end"]), 2)))

    assert paragraph.text_content().strip() == shown
    assert {element.tag for element in paragraph.iter()} <= {"div", "p"}
    assert [cell.text or "" for cell in table.iter("th")] == [shown, "end"]


def test_a_picture_described_by_its_path_does_not_give_away_the_folders():
    page = r'<img alt="C:\Users\ada\Private\kiln.png">'

    assert read("a.html", page).text == "[Picture]"


@pytest.mark.parametrize(
    "text",
    [
        r"The area is \(a_1 * b_1 * c\) and $x_{i} + y_{i}$ holds for $\{1, 2\}$.",
        "$$\na = b\n- c\n$$",
        "\\begin{align}\na &= b \\\\\n# c\n\\end{align}",
        "It costs $5 or *only* $4.",
    ],
)
def test_latex_in_markdown_is_kept_as_typed(text):
    assert read("a.md", text).text == text


def test_a_formula_cannot_smuggle_a_tag():
    assert "<img" not in read("a.md", "See $<img src=x onerror=alert(1)>$ here.").text


def test_a_table_in_a_cell_of_a_web_page_stays_a_table():
    inner = "<table><tr><td>a</td><td>b|c</td></tr></table>"

    document = read("a.html", f"<table><tr><td>Outer</td><td>{inner}</td></tr></table>")

    assert document.text.startswith(f"| Outer | {inner.replace('|', chr(92) + '|')} |")
