import json
from base64 import b64encode

import pytest

from teachers_aid.errors import ReadError
from teachers_aid.reading import ReadFile, read_file, read_questions
from tests.reading.samples import SHARED, attachment, needs_shared, png, zipped

pytestmark = pytest.mark.usefixtures("in_this_process")


def shown(sheet):
    return [(q.type, q.prompt, *("*" * (o in q.correct) + o for o in q.options)) for q in sheet]


def moodle(kind="multichoice", prompt="Which?", answers=((100, "a"), (0, "b")), more="", file=""):
    inner = "".join(f'<answer fraction="{n}"><text>{text}</text></answer>' for n, text in answers)
    return read_questions(
        attachment(
            "bank.xml",
            f'<?xml version="1.0"?><quiz><question type="category"/><question type="{kind}">'
            f'<questiontext format="html"><text><![CDATA[{prompt}]]></text>{file}</questiontext>'
            f"{inner}{more}</question></quiz>",
        )
    )


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Is a &lt; b\n &amp; c?</p><p>Say<br>why.<br></p>", "Is a < b & c?\n\nSay\nwhy."),
        ("<pre>if x:\n\tgo(  )</pre>", "if x:\n\tgo(  )"),
        ("H<sub>2</sub>O or x<sup>2</sup>?", "H₂O or x²?"),
        ('<ol type="I"><li><p>Ice</li><li>Iron</li></ol>Which?', "I. Ice\nII. Iron\n\nWhich?"),
        ("<table><tr><td>x<td>1<tr><td>y<td>2</table>", "x | 1\ny | 2"),
        ('<img class="equation_image" data-equation-content="x^2">', r"\(x^2\)"),
        (
            '<a href="https://example.org/a">This</a><script>x</script>',
            "This (https://example.org/a)",
        ),
    ],
)
def test_html_is_read_as_a_browser_shows_it(html, text):
    assert moodle(prompt=html)[0].prompt == text


def test_moodles_shares_of_the_mark_become_keys():
    several = moodle(answers=[(50, "a"), (-100, "b"), (50, "c")], more="<single>false</single>")
    partly = moodle(answers=[(50, "a"), (100, "b")])
    typed = moodle("shortanswer", answers=[(100, r"a\*b"), (100, "x*"), (0, "c")])

    assert shown(several) == [("multiple_select", "Which?", "*a", "b", "*c")]
    assert shown(partly) == [("multiple_choice", "Which?", "a", "*b")]
    assert "part of the mark counts as wrong" in partly.notices[0]
    assert shown(typed) == [("short_answer", "Which?", "*a*b")]
    assert "wildcard" in typed.notices[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"kind": "matching"}, 'is of the kind "matching"'),
        ({"answers": [(0, "a"), (0, "b")]}, "has no correct answer"),
        ({"answers": [(100, "a"), (100, "b")]}, "takes one answer but accepts 2"),
        ({"answers": [("all", "a"), (0, "b")]}, 'has "all" where a number should be'),
        ({"answers": [(100, "a"), (0, "a")]}, "has the same answer as right and as wrong"),
    ],
)
def test_a_question_that_cannot_be_held_is_reported(arguments, cause):
    sheet = moodle(**arguments)

    assert sheet == []
    assert sheet.problems[0].startswith(f'Question 1 ("Which?") {cause}')


def test_a_picture_comes_along_and_a_missing_one_is_named():
    file = f'<file name="a b.png" path="/" encoding="base64">{b64encode(png()).decode()}</file>'
    prompt = '<img src="@@PLUGINFILE@@/a%20b.png" alt="A sign"> <img src="https://example.org/x">'

    sheet = moodle(prompt=prompt, file=file)

    (key,) = sheet.images
    assert sheet[0].prompt == f"![A sign](picture:{key}) [Picture]"
    assert "placeholder (it is not in the file)" in sheet.notices[0]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ('<!DOCTYPE quiz [<!ENTITY x SYSTEM "{own}">]><quiz>&x;</quiz>', "entities of its own"),
        ("<quiz><question>", "not well-formed XML .*line 1"),
        ("<quiz>" + "<a>" * 300 + "</a>" * 300 + "</quiz>", "nested too deeply"),
        ("<quiz></quiz>", "holds no questions"),
    ],
    ids=["entity", "cut off", "deep", "empty"],
)
def test_bad_xml_is_refused_with_the_cause(xml, cause, tmp_path):
    (own := tmp_path / "own.txt").write_text("private")

    with pytest.raises(ReadError, match=cause):
        read_questions(attachment("bank.xml", xml.format(own=own.as_uri())))


GIFT = r"""// A comment
$CATEGORY: one

::Signs:: Is C\# \{a\=b\}\: \~x?\nSay. {=Yes#Right ~No#Wrong ####Because.}

Water is wet.{TRUE#Not so.#So it is.}

Ice {~sinks =floats} in water.

Which? {
  ~%50%a
  ~%-100%b

  ~%50%c
}

2 + 2? {#4}

Who? {=Ann =%100%Anne}

Pair them. {=a -> 1 =b -> 2}

Pi? {#3.14:0.01}
"""


@pytest.mark.parametrize("name", ["bank.gift", "bank.txt"])
def test_gift(name):
    sheet = read_file(attachment(name, GIFT)).sheet

    assert shown(sheet) == [
        ("multiple_choice", "Is C# {a=b}: ~x?\nSay.", "*Yes", "No"),
        ("true_false", "Water is wet.", "*True", "False"),
        ("multiple_choice", "Ice _____ in water.", "sinks", "*floats"),
        ("multiple_select", "Which?", "*a", "b", "*c"),
        ("short_answer", "2 + 2?", "*4"),
        ("short_answer", "Who?", "*Ann", "*Anne"),
    ]
    assert (sheet[0].feedback, sheet[0].explanation) == (["Right", "Wrong"], "Because.")
    assert sheet[1].feedback == ["So it is.", "Not so."]
    assert [problem.split(" (")[0] for problem in sheet.problems] == [
        "Question 7, line 21",
        "Question 8, line 23",
    ]


def test_in_gift_text_with_no_sign_is_not_taken_for_the_key():
    sheet = read_questions(attachment("bank.gift", "Which? {Pick one ~a ~b}"))

    assert sheet == []
    assert "has text before its first answer" in sheet.problems[0]


def material(text):
    return f'<material><mattext texttype="text/html"><![CDATA[{text}]]></mattext></material>'


def item(rules, prompt="Which?", cardinality="Single", notes=()):
    labels = "".join(f'<response_label ident="{x}">{material(x)}</response_label>' for x in "abc")
    feedback = "".join(f'<itemfeedback ident="{x}">{material(x)}</itemfeedback>' for x in notes)
    return (
        f'<item ident="i"><presentation>{material(prompt)}'
        f'<response_lid rcardinality="{cardinality}"><render_choice>{labels}</render_choice>'
        f"</response_lid></presentation><resprocessing>{rules}</resprocessing>{feedback}</item>"
    )


def rule(test, score=None, note=""):
    test = f"<varequal>{test}</varequal>" if len(test) == 1 else test
    return (
        f"<respcondition><conditionvar>{test}</conditionvar>"
        + (f"<setvar>{score}</setvar>" if score is not None else "")
        + (f'<displayfeedback linkrefid="{note}"/>' if note else "")
        + "</respcondition>"
    )


def qti(*items):
    return f'<questestinterop xmlns="urn:x"><section>{"".join(items)}</section></questestinterop>'


def test_qti_keys_are_what_the_rules_reward():
    both = (
        "<and><varequal>a</varequal><not><varequal>b</varequal></not><varequal>c</varequal></and>"
    )
    notes = rule("<other/>", note="general_fb") + rule("a", note="why")
    text = qti(
        item(notes + rule("c", 0) + rule("b", 100), notes=["general_fb", "why"]),
        item(rule(both, 100), cardinality="Multiple"),
        item(rule("a", 1) + rule("b", 1) + rule("c", -1), cardinality="Multiple"),
        item(rule("z", 100)),
    )

    sheet = read_questions(attachment("test.xml", text))

    assert [question.correct for question in sheet] == [["b"], ["a", "c"], ["a", "b"]]
    assert (sheet[0].feedback, sheet[0].explanation) == (["why", "", ""], "general_fb")
    assert sheet.problems == ['Question 4 ("Which?") has a key that matches none of its options.']


def test_a_canvas_export_gives_each_test_once_with_its_pictures():
    prompt = '<img src="%24IMS-CC-FILEBASE%24/Media/a.png?canvas_download=1">'
    parts = {
        "imsmanifest.xml": "<manifest/>",
        "g1/assessment_qti.xml": qti(item(rule("a", 100), "The lesser copy")),
        "non_cc_assessments/g1.xml.qti": qti(item(rule("a", 100), prompt)),
        "web_resources/Media/a.png": png(),
    }

    file = read_file(attachment("course.imscc", zipped(parts)))

    stored = ReadFile.restore(file, json.loads(json.dumps(file.reading()))).sheet
    (key,) = stored.images
    assert [question.prompt for question in stored] == [f"![](picture:{key})"]
    assert stored == file.sheet


def test_a_package_is_under_the_limits_of_other_archives(monkeypatch):
    monkeypatch.setattr("teachers_aid.reading.archive.MAX_UNPACKED_BYTES", 100)
    package = zipped({"imsmanifest.xml": "<manifest/>", "a.xml": qti(item(rule("a", 100)))})

    with pytest.raises(ReadError, match="too large once unpacked"):
        read_questions(attachment("a.zip", package))


def test_a_newer_qti_is_refused_by_name():
    package = zipped({"imsmanifest.xml": "<manifest/>", "a.xml": "<assessmentItem/>"})

    with pytest.raises(ReadError, match="is QTI 2 or 3"):
        read_questions(attachment("a.zip", package))


def test_gift_questions_with_titles_need_no_blank_line_between_them():
    sheet = read_questions(attachment("a.gift", "::a:: One? {=1 ~2}\n::b:: Two? {\n~1\n=2\n}"))

    assert [question.correct for question in sheet] == [["1"], ["2"]]


BANKS = SHARED / "banks"
ENTRIES = json.loads((BANKS / "manifest.json").read_bytes()) if BANKS.is_dir() else []


@needs_shared
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_real_banks_and_papers(entry):
    sheet = read_file(BANKS / entry["file"]).sheet

    assert len(sheet) + len(sheet.problems) == entry["questions"]
    for sample in entry["samples"]:
        prompt = sample["prompt"].removesuffix(" [picture]")
        if sample["key"] is None:
            assert any(prompt[:30] in problem for problem in sheet.problems)
        else:
            found = next(question for question in sheet if question.prompt.startswith(prompt))
            assert [" ".join(key.split()) for key in found.correct] == sample["key"]
