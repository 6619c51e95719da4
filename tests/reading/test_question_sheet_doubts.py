"""Sheets that are easy to misread: each is read rightly, asked about, or reported by row."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from teachers_aid.reading.questions import UnknownColumns, find_questions
from tests.reading.test_question_columns import answers, lines
from tests.reading.test_question_sheets import csv_file, saved, workbook


def sheet_of(text):
    """`¶` is a line break in a cell."""
    rows = lines(text)
    width = max(row.count("|") for row in rows)
    return csv_file(*(row.replace("¶", "\n") + "|" * (width - row.count("|")) for row in rows))


PLANETS = ["Venus/*Mars", "*Venus/Mars"]
TRUTHS = ["*True/False", "True/*False"]
READ = {
    "decimal commas between slashes": (
        "Frage|Optionen|Antwort\nHälfte von 3?|1,5 / 2,5 / 3,5|1,5",
        ["*1,5/2,5/3,5"],
    ),
    "labels in two columns of one cell": (
        "Question|Options|Answer\nRed?|A) Venus  C) Io¶B) Mars  D) Sun|B",
        ["A) Venus/*B) Mars/C) Io/D) Sun"],
    ),
    "a labelled option that wraps or holds a separator": (
        "Question|Options|Answer\nWhich?|1) x=1; y=2¶and z 2) x=2; y=1|2",
        ["1) x=1; y=2\nand z/*2) x=2; y=1"],
    ),
    "a count of wrong answers": (
        "Question|A|B|Answer|Times wrong\nRed?|Venus|Mars|B|12\nHot?|Venus|Mars|A|7",
        PLANETS,
    ),
    "keys that are marked as well": (
        "Question|A|B|Answer\nRed?|Venus|*Mars|B\nHot?|*Venus|Mars|A",
        PLANETS,
    ),
    "Cyrillic keys before numbered options": (
        "Question|Correct answer|Option 1|Option 2\nRed?|б|Venus|Mars\nHot?|а|Venus|Mars\n"
        "Big?|б|Io|Sun",
        [*PLANETS, "Io/*Sun"],
    ),
    "a cross under true or false": ("Statement|True|False\nIce melts.|x|\nIce burns.||x", TRUTHS),
    "a cross under right or wrong": (
        "Aussage|Richtig|Falsch\nEis schmilzt.|x|\nEis brennt.||x",
        ["*Richtig/Falsch", "Richtig/*Falsch"],
    ),
    "one and nought": ("Statement|Answer\nIce melts.|1\nIce burns.|0", TRUTHS),
    "sums that come to one and nought": ("Question|Answer\n1 x 1?|1\n1 x 0?|0", ["*1", "*0"]),
    "keys under the questions": (
        "No|Question|A|B\n1|Red?|Venus|Mars\n2|Hot?|Venus|Mars\nAnswer key\n2|A\n1|B",
        PLANETS,
    ),
    "keys in one line": (
        "Question|A|B\nRed?|Venus|Mars\nHot?|Venus|Mars\nAnswers: 1-B, 2-A",
        PLANETS,
    ),
    "options under their question": (
        "1|Which is red?\na|Venus\nb|Mars|x\n2|Which is hot?\na|Venus|x\nb|Mars",
        PLANETS,
    ),
    "a paper in one column": (
        "1. Red?|\nA. Venus\nB. Mars\nAnswer: B\n2. Hot?\nA. Venus\nB. Mars\nAnswer: A",
        PLANETS,
    ),
    "blocks of two kinds": (
        "1|Red?\nA|Venus\nB|Mars|X\nQuestion|Hot?\nOption A|Venus\nOption B|Mars\nAnswer|A",
        PLANETS,
    ),
    "a question to a column": (
        "Question|Red?|Hot?\nOption A|Venus|Venus\nOption B|Mars|Mars\nAnswer|B|A",
        PLANETS,
    ),
}


@pytest.mark.parametrize("name", READ)
def test_a_habit_is_read(name):
    text, expected = READ[name]
    assert answers(find_questions(sheet_of(text))) == expected


def test_a_sheet_named_for_its_keys_needs_no_header():
    test = ["Question|A|B", "Red?|Venus|Mars", "Hot?|Venus|Mars"]
    sheet = find_questions(saved(workbook(Test=test, Answers=["1|B", "2|A"])))

    assert (answers(sheet), sheet.other_sheets) == (PLANETS, [])


def test_a_passage_that_is_not_read_is_named():
    text = "Passage|Unit|Question|A|B|Answer\nTom has a red hat.|Clothes|Which colour?|red|blue|A"
    (notice,) = find_questions(sheet_of(text)).notices

    assert notice.endswith('not read, in "Passage".')


def test_struck_words_are_left_out_and_struck_cells_are_named():
    book = workbook(Quiz=["Question|A|B|Answer", "|Venus|Mars|B", "Hot?|Venus|Mars|A"])
    struck = TextBlock(InlineFont(strike=True), "not")
    book["Quiz"]["A2"] = CellRichText("Which is ", struck, " red?")
    book["Quiz"]["C3"].font = Font(strike=True)
    sheet = find_questions(saved(book))

    assert [question.prompt for question in sheet] == ["Which is red?", "Hot?"]
    assert sheet[1].options == ["Venus", "Mars"]
    assert "words were left out (rows 2)" in sheet.problems[0]
    assert "like any other (rows 3)" in sheet.problems[1]


ASKED = {
    "a last option with a heading of its own": (
        "Question|A|B|C|Last choice|Answer\nRed?|Io|Mars|Sun|None|B\nWet?|Io|Mars|Sun|None|D",
        ["Io/*Mars/Sun/None", "Io/Mars/Sun/*None"],
    ),
    "a first option with a heading of its own": (
        "Question|Erste|Option|Option|Answer\nRed?|Venus|Mars|Io|B\nBig?|Sun|Mars|Io|A",
        ["Venus/*Mars/Io", "*Sun/Mars/Io"],
    ),
    "options in two languages": (
        "Question|A|B|A (French)|B (French)|Answer\nHot?|Sun|Moon|Soleil|Lune|A",
        ["*Sun/Moon"],
    ),
    "a tally beside the key": (
        "Question|A|B|Answer|Number correct\nRed?|Venus|Mars|B|1\nHot?|Venus|Mars|A|2",
        PLANETS,
    ),
    "key words beside the answer": (
        "Question|Answer|Key words\nRed?|Mars|planet\nCapital of Peru?|Lima|city",
        ["*Mars", "*Lima"],
    ),
    "options that are the wrong answers": (
        "Question|Option 1|Option 2|Correct answer\nRed?|Io|Sun|Mars\nHot?|Io|Mars|Sun",
        ["Io/Sun/*Mars", "Io/Mars/*Sun"],
    ),
    "positions, and no question mark": (
        """Kérdés|Első|Második|Harmadik|Helyes
        Legnagyobb város|Pécs|Budapest|Győr|2
        Leghosszabb folyó|Tisza|Rába|Sió|1""",
        ["Pécs/*Budapest/Győr", "*Tisza/Rába/Sió"],
    ),
    "one word to translate": (
        "Szó|Első|Második|Harmadik|Helyes\ndog|macska|kutya|ló|b\nfish|hal|egér|juh|a",
        ["macska/*kutya/ló", "*hal/egér/juh"],
    ),
    "two options": (
        "Väide|Üks|Kaks|Õige\nEesti pealinn on|Tartu|Tallinn|B\nSuurim saar on|Saaremaa|Muhu|A",
        ["Tartu/*Tallinn", "*Saaremaa/Muhu"],
    ),
    "labelled options in one cell": (
        "Tehtävä|Valinnat|Oikea\nTähti|a) Io b) Vega c) Mars|b\nKuu|a) Io b) Mars c) Vega|a",
        ["a) Io/*b) Vega/c) Mars", "*a) Io/b) Mars/c) Vega"],
    ),
    "stars": (
        "Tehtävä|Eka|Toka\nPunainen planeetta|Venus|*Mars\nKuuma planeetta|*Venus|Mars",
        PLANETS,
    ),
    "a row for each option": (
        """Tehtävä|Valinta|Oikein
        Punainen planeetta on|Venus|0
        Punainen planeetta on|Mars|1
        Lähin tähti on|Aurinko|1
        Lähin tähti on|Vega|0""",
        ["Venus/*Mars", "*Aurinko/Vega"],
    ),
    "numbers for options": (
        """Tehtävä|Eka|Toka|Kolmas|Oikea
        Hämähäkin jalkojen määrä|6|8|10|8
        Vuoden kuukausien määrä|10|11|12|12""",
        ["6/*8/10", "10/11/*12"],
    ),
    "statements with yes and no": (
        "Tvrzení|Platí\nLed taje.|ano\nLed hoří.|ne",
        ["*ano", "*ne"],
    ),
}


@pytest.mark.parametrize("name", ASKED)
def test_a_doubt_is_put_to_the_teacher_with_a_suggestion(name):
    text, expected = ASKED[name]
    with pytest.raises(UnknownColumns) as raised:
        find_questions(sheet_of(text))

    assert answers(find_questions(sheet_of(text), raised.value.suggested)) == expected


SUMS = "Question|A|B|C|Answer\n1+1?|2|3|1|2\n1+2?|3|1|2|3\n0+1?|2|1|3|1"


@pytest.mark.parametrize(
    "text",
    [
        f"{SUMS}\nRed?|Venus|Mars|Sun|2",
        "Swali|Moja|Mbili|Maelezo|Jibu\nMji?|Lamu|Meru|Tangu 1905|Meru\n"
        "Ziwa?|Tana|Jipe|Ni kubwa|Tana",
        "Väite|Tosi\nJää sulaa.|K\nJää palaa.|E\nVesi jäätyy.|K",
        "Tehtävä|Oikea\nTähti a) Io b) Vega|b\nKuu a) Io b) Vega|a",
        "Question|Answer||Question|Answer\nRed?|Mars||Capital of Peru?|Lima",
    ],
    ids=["one position among sums", "an explanation", "initials", "inline", "side by side"],
)
def test_a_doubtful_sheet_is_neither_read_nor_taught(text):
    with pytest.raises(UnknownColumns):
        find_questions(sheet_of(text))


LETTERED = "Question|A|B|C|D|E|Answer\nRed?|Io|Mars||||B\nHot?|Sun|Io||||A"
SPELLED = "Question|A|B|C|D|E|Answer\nRed?|Io|Mars||||Mars\nHot?|Sun|Io||||Sun"


@pytest.mark.parametrize(
    ("others", "row", "cause"),
    [
        (LETTERED, "Planets?|Mars|Venus|A and B|||A and B", "ambiguous"),
        (LETTERED, "Slipped?|Io|Mars|Sun|Moon|B|1", "none of its options"),
        (LETTERED, "Red?|B. Mars|A. Venus||||B", "out of order"),
        (LETTERED, "Smallest first?|Sun|Mars|Io|||C, B, A", "an order"),
        (LETTERED, "Red?|Mars|Mars|Io|||B", "as right and as wrong"),
        (SPELLED, "Half of 3?|1.5|1|5|||1,5", "none of its options"),
        (SPELLED, "Half?|a half|a third||||1/2", "none of its options"),
        (SPELLED, "Highest?|king|queen|jack|ten|two|ace", "none of its options"),
        ("Question|Options|Answer\nRed?|Io; Mars|B\nHot?|Sun; Io|A", "Big?|Sun Io|A", "not part"),
    ],
)
def test_a_row_that_could_be_misread_is_reported(others, row, cause):
    sheet = find_questions(sheet_of(f"{others}\n{row}"))

    assert [question.correct for question in sheet] == [["Mars"], ["Sun"]]
    (problem,) = sheet.problems
    assert cause in problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Frage|Optionen|Antwort\nHälfte von 3?|1,5 2,5 3,5|1,5", "with commas"),
        ("Question|Options|Answer\nGaps?|is / are, was / were|A", "with commas"),
        ("Question|Answer\nJää sulaa.|K\nJää palaa.|E\nVesi jäätyy.|K", "write TRUE or FALSE"),
    ],
)
def test_signs_that_mean_two_things_are_reported(text, cause):
    sheet = find_questions(sheet_of(text))

    assert list(sheet) == []
    assert cause in sheet.problems[0]


ORDINARY = {
    "staff": """Name|Role|Office|Team|Floor
        Ada Maria Virtanen|Teacher|North|Science|2
        Bo van Dijk|Head|South|Office|1
        Cy de Souza|Cook|East|Kitchen|3""",
    "houses": "Name|Club|Town|Tutor|House\nAda Lee|Chess|Leeds|Khan|A\nBo Ng|Judo|York|Roy|C",
    "prices": """Product|Size|Colour|Price|Stock
        Wool jumper with zip|Large|Red|25.00|2
        Cotton polo shirt|Small|Blue|12.00|1""",
    "rules": """Rule|Applies to
        Wear goggles in the lab.|Staff
        Sign in at the desk.|Visitors
        Lock the door at night.|Staff""",
    "verbs": "English|Verb|Past|Participle|Group\nto go|gehen|ging|gegangen|3\n"
    "to make|machen|machte|gemacht|1",
    "recipes": "Dish|Ingredients|Serves\nTomato soup with basil|tomato, basil, onion|2\n"
    "Green bean salad|beans, oil, salt|1",
    "duties": "Task|Teacher|Head|Cook\nOpen the front gate|x|x|\nOrder the food||x|x",
    "clauses": "1|Before you leave\na|Shut the windows\nb|Lock the door\n2|When you arrive\n"
    "a|Sign in\nb|Wash your hands",
    "footnote": "Item|Shop|Colour\nWool jumper|Hall*|Red\nPolo shirt|Office*|Blue",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_data_that_has_the_shape_of_a_quiz_is_still_taught(name):
    assert find_questions(sheet_of(ORDINARY[name])) is None
