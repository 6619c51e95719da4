import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from tests.reading.ooxml_files import p, render, style, word


def level(index, form="decimal", pattern=None, start=1, extra=""):
    pattern = pattern or f"%{index + 1}."
    return (
        f'<w:lvl w:ilvl="{index}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{pattern}"/>{extra}</w:lvl>'
    )


def abstract(number, *levels):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'


def instance(number, of=1, override=""):
    override = f'<w:lvlOverride w:ilvl="0">{override}</w:lvlOverride>' if override else ""
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{of}"/>{override}</w:num>'


def numbered(index=0, list_id=1):
    return f'<w:numPr><w:ilvl w:val="{index}"/><w:numId w:val="{list_id}"/></w:numPr>'


def labels(numbering, *items):
    """The labels of items given as (level, list), read from headings, which show them bare."""
    body = "".join(p("x", numbered(*item), style="Heading1") for item in items)
    sections = word(body, numbering=numbering).sections
    return [section.heading.removesuffix(" x") for section in sections]


@pytest.mark.parametrize(
    ("form", "start", "expected"),
    [
        ("lowerLetter", 26, ["z.", "aa."]),
        ("upperRoman", 8, ["VIII.", "IX."]),
        ("decimalZero", 9, ["09.", "10."]),
        ("ordinal", 12, ["12th.", "13th."]),
        ("russianLower", 1, ["а.", "б."]),
        ("chineseCounting", 19, ["十九.", "二十."]),
        ("decimal", 0, ["0.", "1."]),
        ("lowerRoman", 10**9, ["1000000000.", "1000000001."]),
    ],
)
def test_labels_follow_the_number_format(form, start, expected):
    assert labels(abstract(1, level(0, form, start=start)) + instance(1), (0,), (0,)) == expected


def test_a_deeper_level_restarts_unless_told_not_to():
    never = level(2, extra='<w:lvlRestart w:val="0"/>')
    numbering = abstract(1, level(0), level(1, "lowerLetter"), never) + instance(1)
    found = labels(numbering, (0,), (1,), (2,), (0,), (1,), (2,))
    assert found == ["1.", "a.", "1.", "2.", "a.", "2."]


def test_lists_of_one_definition_count_on_until_one_overrides_the_start():
    numbering = abstract(1, level(0)) + instance(1) + instance(2)
    numbering += instance(3, override='<w:startOverride w:val="7"/>')
    numbering += instance(4, override=level(0, "upperLetter", "(%1)"))
    assert labels(numbering, (0, 1), (0, 2), (0, 3), (0, 3), (0, 4)) == [
        "1.",
        "2.",
        "7.",
        "8.",
        "(I)",
    ]


def test_legal_numbering_shows_every_level_in_digits():
    levels = level(0, "upperRoman", "Article %1"), level(1, pattern="%1.%2", extra="<w:isLgl/>")
    assert labels(abstract(1, *levels) + instance(1), (0,), (1,)) == ["Article I", "1.1"]


def test_numbers_come_through_paragraph_styles_and_list_styles():
    real = abstract(2, level(0), level(1, pattern="%1.%2", extra='<w:pStyle w:val="Heading2"/>'))
    numbering = (
        abstract(1, '<w:numStyleLink w:val="Outline"/>') + real + instance(1) + instance(2, 2)
    )
    in_list = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    styles = style("Outline", paragraph=numbered(0, 2))
    styles += style("Heading1", paragraph=in_list) + style("Heading2", paragraph=in_list)
    body = p("A", style="Heading1") + p("B", style="Heading2") + p("C", numbered(0, 0), "Heading1")

    assert word(body, styles=styles, numbering=numbering).text == "# 1. A\n\n## 1.1 B\n\n# C"


def test_deleted_and_hidden_items_take_no_number():
    gone = [p("", f"{numbered()}<w:rPr><w:{how}/></w:rPr>") for how in ("del", "vanish")]
    body = p("one", numbered()) + "".join(gone) + p("two", numbered())
    assert word(body, numbering=abstract(1, level(0)) + instance(1)).text == "1. one\n2. two"


def test_a_label_that_markdown_lacks_is_kept_as_text():
    numbering = abstract(1, level(0), level(1, "lowerLetter", "%2)")) + instance(1)
    body = p("Pick one.", numbered()) + p("tin", numbered(1)) + p("oak", numbered(1))
    assert word(body, numbering=numbering).text == "1. Pick one.\n   - a) tin\n   - b) oak"


def test_typed_bullets_and_numbers_become_list_items():
    document = word(p("•\tpencil") + p("- ruler") + p("3. Sit down."))
    assert document.text == "- pencil\n- ruler\n3. Sit down."
    assert {passage.kind for passage in document.passages()} == {"list_item"}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=1, max_size=8))
def test_rendered_items_show_their_own_number_at_their_own_depth(items):
    numbering = body = ""
    expected, above = [], []
    for key, (depth, number) in enumerate(items, 1):
        numbering += abstract(key, level(depth, start=number)) + instance(key, key)
        body += p("item.", numbered(depth, key))
        above = [other for other in above if other < depth] + [depth]
        expected.append((len(above), f"{number}. item."))

    shown = []
    for item in html.fromstring(render(word(body, numbering=numbering).text)).iter("li"):
        holder = item.getparent()
        label = f"{int(holder.get('start', 1)) + holder.index(item)}. " * (holder.tag == "ol")
        shown.append((len(item.xpath("ancestor-or-self::li")), label + item.text.strip()))

    assert shown == expected
