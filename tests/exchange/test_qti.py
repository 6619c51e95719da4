"""QTI for Canvas, and cartridges. The keys are read by the rules that each importer follows."""

import html
import posixpath
import re

import pytest
from lxml import etree

from teachers_aid.course import Course, Lesson, Module
from tests.exchange.support import (
    IMAGE,
    PICTURE,
    Written,
    ask,
    bank,
    bare,
    one_of_each,
    quiz,
    shown,
    whole_course,
)

KEYS = [["The car park"], ["Paper", "Oil"], ["False"], ["Oxygen", "O2"]]
both = pytest.mark.parametrize("format", ["qti", "cartridge"])


def named(item, values):
    texts = {each.get("ident"): each.findtext(".//mattext") for each in item.iter("response_label")}
    return [texts.get(value) or value for value in values]


def field(item, label):
    return item.xpath(f"string(.//qtimetadatafield[fieldlabel = '{label}']/fieldentry)")


def keys_by_last_mention(item):
    """Canvas's classic converter, and Moodle for one key: a later condition overrules."""
    worth = {}
    for condition in item.iter("respcondition"):
        for value in condition.xpath(".//varequal[not(parent::not)]/text()"):
            worth[value] = condition.find("setvar") is not None
    return sorted(named(item, [value for value, is_key in worth.items() if is_key]))


def keys_up_to_the_first_stop(item):
    """cc2olx."""
    found = []
    for condition in item.iter("respcondition"):
        found += condition.xpath(".//varequal[not(parent::not)]/text()")
        if condition.get("continue") == "No":
            break
    return named(item, found)


@both
def test_the_keys_hold_whatever_feedback_the_options_have(format):
    items = Written(format, bank(*one_of_each())).items()

    assert list(map(keys_by_last_mention, items)) == list(map(sorted, KEYS))
    assert [len(item.findall(".//setvar")) for item in items] == [1, 1, 1, 1]


@both
def test_the_namespace_is_the_default_and_each_text_is_one_piece_of_html(format):
    written = Written(format, bank(ask("Is a<b?\nOr not?", "+a<b", "b<a")))
    (item,) = written.items()

    default = b'<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
    assert any(default in data for data in written.files.values())
    assert {each.get("texttype") for each in item.iter("mattext")} == {"text/html"}
    assert [shown(each.text) for each in item.iter("mattext")] == ["Is a<b?Or not?", "a<b", "b<a"]
    assert not any(re.search(r"&\w+;", each.text) for each in item.iter("mattext"))


@both
def test_feedback_has_the_names_that_canvas_knows(format):
    item = Written(format, bank(*one_of_each())).items()[0]

    labels = item.xpath(".//response_label/@ident")
    told = {each.get("ident"): each.findtext(".//mattext") for each in item.iter("itemfeedback")}
    assert told == {
        "general_fb": "It is clear of the building.",
        f"{labels[0]}_fb": "That is indoors.",
        f"{labels[1]}_fb": "Yes, by the gate.",
    }
    assert sorted(item.xpath(".//displayfeedback/@linkrefid")) == sorted(told)
    assert not re.search("wrong|correct", " ".join(labels), re.IGNORECASE)


@both
def test_a_picture_is_in_the_manifest_and_its_link_leads_to_it(format):
    written = Written(format, bank(ask(f"What is this? {PICTURE}", "+A sign", "A door")))
    files, manifest = written.files, bare(written.files["imsmanifest.xml"])

    (file,) = (name for name, data in files.items() if b"<questestinterop" in data)
    link = re.search('src="(.*?)"', written.items()[0].findtext(".//mattext"))[1]
    path = posixpath.join(posixpath.dirname(file), link.removeprefix("$IMS-CC-FILEBASE$"))
    assert files[posixpath.normpath(path)] == IMAGE.data
    assert set(manifest.xpath("//file/@href")) == set(files) - {"imsmanifest.xml"}


def test_canvas_is_told_each_type():
    one_key = ask("Which?", "+This", "That", type="multiple_select")
    spanish = ask("¿Sí?", "+Verdadero", "Falso", type="true_false")
    items = Written("qti", bank(*one_of_each(), one_key, spanish)).items()

    assert [field(item, "question_type").removesuffix("_question") for item in items] == [
        *("multiple_choice", "multiple_answers", "true_false", "short_answer"),
        *("multiple_answers", "multiple_choice"),
    ]


def test_a_cartridge_is_version_1_1_and_all_its_references_resolve():
    data = Written("cartridge", whole_course()).files["imsmanifest.xml"]
    manifest = bare(data)

    assert b'xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"' in data[:1024]
    assert manifest.findtext("metadata/schemaversion") == "1.1.0"
    ids = manifest.xpath("//@identifier")
    assert len(ids) == len(set(ids))
    assert all(each[0].isalpha() for each in ids)
    assert set(manifest.xpath("//@identifierref")) <= set(manifest.xpath("//resource/@identifier"))
    assert manifest.xpath("//item/title/text()") == ["Fire", "Exits", "Alarms", "Fire test"]


def test_a_cartridge_has_what_moodle_needs_beyond_the_schema():
    items = Written("cartridge", bank(*one_of_each())).items()
    single, several, true_false, _typed = items

    profiles = [field(item, "cc_profile").split(".")[1] for item in items]
    assert profiles == ["multiple_choice", "multiple_response", "true_false", "fib"]
    assert true_false.xpath(".//response_label/@ident") == ["true", "false"]
    assert named(several, several.xpath(".//and/varequal[@case = 'Yes']/text()")) == KEYS[1]
    # Moodle copies all of these into the explanation.
    assert single.xpath(".//respcondition[@continue = 'Yes']//@linkrefid") == ["general_fb"]


def test_open_edx_finds_the_keys_of_a_cartridge():
    written = Written("cartridge", bank(*one_of_each()))

    assert list(map(keys_up_to_the_first_stop, written.items())) == KEYS
    assert "Sand: It smothers." in written.items()[1].findtext("itemfeedback//mattext")
    assert "full marks for ticking every box; Moodle XML does not: “Which can" in written.omitted


def test_text_stays_text_though_moodle_unescapes_a_cartridge_once_more():
    text = "<img src=x onerror=alert(1)> &lt;b&gt; &copy"
    picture = f'![" onerror="alert(1)](picture:{IMAGE.key})'
    course = bank(ask(text, f"+{text}", picture))
    prompt, key, wrong = (m.text for m in Written("cartridge", course).items()[0].iter("mattext"))

    for written in (prompt, key):
        assert shown(written) == shown(html.unescape(written)) == text
    assert list(etree.HTML(html.unescape(wrong)).find(".//img").attrib) == ["src", "alt"]


def test_a_zero_survives_moodles_test_for_empty_text():
    course = bank(ask("1 - 1?", "+0", "1"), ask("2 - 2?", "+0", type="short_answer"))
    choice, typed = Written("cartridge", course).items()

    assert choice.xpath(".//response_label//mattext/text()") == ["<span>0</span>", "1"]
    assert typed.xpath(".//varequal/text()") == ["0", "0 "]


def test_a_lesson_is_a_page_with_its_picture_and_its_formula():
    files = Written("cartridge", whole_course()).files
    page = next(data.decode() for data in files.values() if b"<title>Exits</title><" in data)

    assert f'src="../pictures/{IMAGE.key}.png"' in page
    assert r"\(Q = m c \Delta T\)" in page
    assert "<h2>Signs</h2>" in page


def test_a_picture_from_elsewhere_is_listed():
    lesson = Lesson("Maps", "![The site](/media/site.png) <script>alert(1)</script>", id=1)
    written = Written("cartridge", Course("Lab", (Module("", (lesson,)),)))
    page = next(data for name, data in written.files.items() if name.endswith(".html"))

    assert b"[Picture: The site]" in page
    assert b"<script" not in page
    assert "are only described: “Maps”" in written.omitted


def test_a_link_that_would_lead_nowhere_is_plain_text():
    body = "See [Exits](#lesson-l7), [Alarms](/lessons/3/) and [the law](https://example.org/)."
    written = Written("cartridge", Course("Lab", (Module("", (Lesson("Maps", body, id=1),)),)))
    page = next(data for name, data in written.files.items() if name.endswith(".html"))

    assert b'See Exits, Alarms and <a href="https://example.org/"' in page
    assert "Links within the site are plain text: “Maps”" in written.omitted


def page_of(body):
    files = Written("cartridge", Course("Lab", (Module("", (Lesson("Maps", body, id=1),)),))).files
    return next(data.decode() for name, data in files.items() if name.endswith(".html"))


def test_no_element_breaks_up_a_formula():
    formula = r"\(a<b \begin{matrix}1 &xy\end{matrix}\)"
    (item,) = Written("cartridge", bank(ask(formula, "+Yes", "No"))).items()

    for written in (page_of(formula), item.findtext(".//mattext")):
        (text,) = etree.HTML(html.unescape(written)).xpath("//body//text()[normalize-space()]")
        assert text.replace(" ", "").strip() == formula.replace(" ", "")


def test_a_lesson_names_its_direction_since_moodle_strips_auto():
    assert '<div dir="rtl">' in page_of("هذا درس.")
    assert '<div dir="rtl">' not in page_of("A lesson on درس.")


def test_a_test_in_two_modules_is_a_resource_for_each():
    test = quiz(*one_of_each())
    modules = Module("One", tests=(test,), id=1), Module("Two", tests=(test,), id=2)
    written = Written("cartridge", Course("Lab", modules))
    manifest = bare(written.files["imsmanifest.xml"])

    ids = manifest.xpath("//@identifier")
    assert len(ids) == len(set(ids))
    assert manifest.xpath("//item/@identifierref") == manifest.xpath("//resource/@identifier")
    assert list(map(keys_up_to_the_first_stop, written.items())) == KEYS * 2
    assert "a copy for each: “Fire test”." in written.omitted


@pytest.mark.parametrize(("key", "cause"), [("a*b", "a star"), ("&amp;", "an HTML entity")])
def test_a_typed_answer_that_moodle_would_change_is_listed(key, cause):
    asked = ask("Odd?", f"+{key}", type="short_answer"), ask("Plain?", "+R&D", type="short_answer")
    (line,) = Written("cartridge", bank(*asked)).omitted.splitlines()

    assert cause in line
    assert line.endswith(": “Odd?”.")
