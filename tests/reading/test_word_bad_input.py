import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import html

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading.ooxml.package import MAX_NODES
from teachers_aid.reading.ooxml.word import read_word
from tests.reading.ooxml_files import (
    cell,
    p,
    render,
    rewritten,
    row,
    run,
    shape,
    slides_file,
    table,
    word,
    word_file,
)


def with_document(change):
    return rewritten(
        word_file(p("Text")),
        lambda path, data: change(data) if path == "word/document.xml" else data,
    )


def test_cut_off_xml_is_refused_by_name():
    with pytest.raises(ReadError, match=r"handbook\.docx is damaged or cut off"):
        read_word(with_document(lambda data: data[:-20]))


def test_a_cut_off_archive_is_refused_by_name():
    with pytest.raises(ReadError, match=r"half\.docx is damaged or cut off"):
        read_word(Attachment.from_bytes(word_file(p("Text")).data[:300], "half.docx"))


def test_another_kind_of_office_file_is_refused():
    with pytest.raises(ReadError, match="not a Word document"):
        read_word(slides_file(shape("Text")))


@pytest.mark.parametrize(
    "body",
    [
        "<w:tbl><w:tr><w:tc>" * 2000 + "</w:tc></w:tr></w:tbl>" * 2000,
        p('<w:r><w:fldChar w:fldCharType="begin"/></w:r>' * 2000),
    ],
    ids=["tables", "fields"],
)
def test_deep_nesting_is_refused(body):
    with pytest.raises(ReadError, match=r"handbook\.docx is nested too deeply"):
        word(body)


def test_too_much_markup_is_refused():
    with pytest.raises(ReadError, match="too large"):
        word("<w:p/>" * MAX_NODES)


def test_an_entity_is_never_resolved(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]>'.encode()
    with pytest.raises(ReadError, match="damaged"):
        read_word(with_document(lambda data: doctype + data.replace(b"Text", b"&e;")))


def test_content_kept_in_another_file_is_reported_and_not_fetched(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    document = word(p("Text") + '<w:altChunk r:id="aFChunk"/>', links={"aFChunk": other.as_uri()})
    assert document.text == "Text"
    assert "kept in another" in document.notices[0]


def test_a_note_that_refers_to_itself_is_read_once():
    reference = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    note = f'<w:footnote w:id="1">{p(run("Note") + reference)}</w:footnote>'
    assert word(p(run("A") + reference * 3), footnotes=note).text == "A<sup>[1]</sup>\n\n[1] Note"


def test_a_huge_span_does_not_make_a_huge_table():
    body = table(row(cell("a", '<w:gridSpan w:val="2000000000"/>')), row("b"))
    assert len(word(body).text) < 2000


TYPED = st.lists(
    st.sampled_from(
        [*'ab é窯*_~`[]()<>&#!\\|:=."+', "<b>", "&amp;", "](x)", "]: ", "---", "**", "a@b.c"]
    ),
    max_size=5,
).map("".join)
LOOKS = {
    "<w:b/>": {"strong"},
    "<w:i/>": {"em"},
    "<w:strike/>": {"s"},
    '<w:vertAlign w:val="superscript"/>': {"sup"},
    '<w:rFonts w:ascii="Consolas"/>': {"code"},
}
RUNS = st.lists(
    st.tuples(
        TYPED, st.lists(st.sampled_from(list(LOOKS)), unique=True, max_size=3), st.booleans()
    ),
    max_size=4,
)


def characters(element, tags=frozenset()):
    """Each visible character with the tags around it."""
    found = [(character, tags) for character in element.text or ""]
    for child in element:
        found += characters(child, tags | {child.tag})
        found += [(character, tags) for character in child.tail or ""]
    return [pair for pair in found if not pair[0].isspace()]


@settings(derandomize=True, max_examples=250, deadline=None)
@given(RUNS, st.booleans())
@example([("]: <", [], True)], False)
@example([("]: <", ['<w:rFonts w:ascii="Consolas"/>'], True)], False)
def test_any_text_renders_as_typed_in_the_format_it_was_given(runs, in_table):
    content, expected = "", []
    for text, looks, linked in [*runs, (" and that is the end.", [], False)]:
        piece = run(text, "".join(looks))
        content += f'<w:hyperlink r:id="hyperlink">{piece}</w:hyperlink>' if linked else piece
        tags = set().union(*(LOOKS[look] for look in looks), {"a"} if linked else ())
        expected += [(character, tags) for character in text if character != " "]
    body = table(row(cell(p(content)), "")) if in_table else p(content)

    document = word(body, links={"hyperlink": "https://example.org/(a)"})

    # A typed bullet is meant to become a list.
    if next(document.passages()).kind != "list_item":
        page = html.fromstring(f"<div>{render(document.text)}</div>")
        assert characters(page.find(".//th" if in_table else "p")) == expected


TAGS = (
    "w:p w:r w:t w:pPr w:rPr w:numPr w:numId w:ilvl w:pStyle w:outlineLvl w:tbl w:tr w:tc w:tcPr "
    "w:gridSpan w:vMerge w:sdt w:hyperlink w:fldChar w:fldSimple w:instrText w:sym w:br w:ruby "
    "w:drawing w:txbxContent w:altChunk w:footnoteReference w:b w:sz pic:pic c:chart m:oMath m:f "
    "m:func m:rad m:d m:e m:r m:t mc:AlternateContent mc:Choice"
)
TREES = st.recursive(
    st.sampled_from([p("1. A"), run("b"), "", "text"]),
    lambda inner: st.builds(
        lambda tag, value, children: f'<{tag} w:val="{value}">{"".join(children)}</{tag}>',
        st.sampled_from(TAGS.split()),
        st.sampled_from(["", "1", "-1", "1e999", "nan", "x"]),
        st.lists(inner, max_size=3),
    ),
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TREES, st.sampled_from(["{}", "<w:p>{}</w:p>", "<w:p><w:r>{}</w:r></w:p>"]))
def test_markup_in_any_arrangement_does_not_lose_the_text_after_it(tree, holder):
    assert word(holder.format(tree) + p("The end.")).text.endswith("The end.")
