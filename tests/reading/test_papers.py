"""Exam papers in many habits. Each is model-written."""

from io import BytesIO

import pytest
from docx import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.shared import RGBColor

from teachers_aid.errors import ReadError
from teachers_aid.reading import read_file, read_questions
from tests.reading.ooxml_files import p, word_file
from tests.reading.samples import attachment, pdf, png, saved

pytestmark = pytest.mark.usefixtures("in_this_process")

RED, RINGS = "Which planet is red?", "Which has rings?"
PLANETS = [(RED, "Venus", "*Mars", "Saturn"), (RINGS, "Venus", "Mars", "*Saturn")]


def shown(sheet):
    return [(q.prompt, *("*" * (o in q.correct) + o for o in q.options)) for q in sheet]


def paper(text, name="a.txt"):
    return read_file(attachment(name, text.replace("RED", RED).replace("RINGS", RINGS))).sheet


def planets(first="", second="", end=""):
    options = "A. Venus\nB. Mars\nC. Saturn\n"
    return f"1. RED\n{options}{first}\n2. RINGS\n{options}{second}\n{end}"


def marked(key, other="{}"):
    """Each option's line, in the form of a key or of another."""
    lines = []
    for number, (prompt, *options) in enumerate(PLANETS, 1):
        lines.append(f"{number}. {prompt}")
        for letter, text in zip("abc", options, strict=True):
            lines.append((key if text[0] == "*" else other).format(f"{letter}) {text.lstrip('*')}"))
    return "\n".join(lines)


HABITS = {
    "arrows": marked("{} --> Correct answer", "{} → Incorrect"),
    "dash": marked("{} - correct"),
    "capitals": marked("{} CORRECT"),
    "richtig": marked("{} (richtig)"),
    "plus after": marked("{} +"),
    "plus before": marked("+{}"),
    "equals": marked("={}"),
    "plus and minus": "1. RED\n- Venus\n+ Mars\n- Saturn\n2. RINGS\n-Venus\n-Mars\n+Saturn\n",
    "no punctuation": "1 RED\nA Venus\nB Mars\nC Saturn\n2 RINGS\nA Venus\nB Mars\nC Saturn\n"
    "Mark scheme\n1 B\n2 C",
    "named options": planets("Correct option: B", "Suggested answer: C").replace(
        "\nA. Venus\nB.", "\nOptions:\nOption A: Venus\nOption B:"
    ),
    "sentences": planets("La bonne réponse est B.", "C is correct."),
    "furniture": planets(
        "Hint: look up.\nView Answer\nAnswer: B", "Your answer: A\nFeedback\nThe answer is: Saturn"
    ),
    "key first": "1. RED (Answer: B)\nA. Venus\nB. Mars\nC. Saturn\n"
    "2. RINGS\nAnswer: C\nA. Venus\nB. Mars\nC. Saturn",
    "list of answer lines": planets(end="Answer Section\n1. ANS: B  PTS: 1\n2. Answer: C"),
    "list of questions": planets(end="Answers\n1. RED\nAnswer: B\n2. RINGS\nAnswer: C"),
    "list of numbers": planets(end="Solutions\nQuestion 1\nAnswer: B\nQuestion 2\nAnswer: C"),
    "teacher's copy": planets(end="Teacher's copy\n") + planets("Answer: B", "Answer: C"),
    "star": "1. RED\na) Venus\n*b) Mars\nc) Saturn\n2. RINGS\na) Venus\nb) Mars\n* c) Saturn",
    "late star": "1) RED\na. Venus\nb. Mars *\nc. Saturn\n\n"
    "2) RINGS\na. Venus\nb. Mars\nc. Saturn*",
    "aiken": "RED\nA. Venus\nB. Mars\nC. Saturn\nANSWER: B\n"
    "RINGS\nA) Venus\nB) Mars\nC) Saturn\nANSWER: c",
    "answer as text": planets("Answer: Mars", "Correct answer: C) Saturn"),
    "answer as a sentence": planets("The correct answer is B.", "Ans. (c)"),
    "answer below": planets("Answer:\nB", "Key - C"),
    "examview": planets("ANS: B  PTS: 1  DIF: Easy", "ANS: C\nPoints: 2"),
    "german": planets("Richtige Antwort: B", "Lösung: C"),
    "french": planets("Bonne réponse : B", "Réponse : C"),
    "spanish list": planets(end="Clave de respuestas\n1-B, 2-C"),
    "list": planets(end="ANSWER KEY\n\n1. B\n2. C"),
    "list in a line": planets(end="Answers: 1B 2C"),
    "list of texts": planets(end="Answers\n1. Mars\n2. C (Saturn)"),
    "list with no heading": planets(end="1. B\n2. C"),
    "range": planets(end="参考答案\n1-2 BC"),
    "instructions": "Quiz\n1. Use a pen.\n2. Do not talk.\n\n" + planets(end="Key\n1. B\n2. C"),
    "parts": "Part A\n1. RED\nA. Venus\nB. Mars\nC. Saturn\n\nPart B\n"
    "1. RINGS\nA. Venus\nB. Mars\n"
    "C. Saturn\n\nAnswers\nPart A\n1. B\nPart B\n1. C",
    "heading": "Question 1 (B)\nRED\nA. Venus\nB. Mars\nC. Saturn\n"
    "Q2 (C) RINGS\nA. Venus\nB. Mars\nC. Saturn",
    "marks": "Question 1 (2 marks)\nRED\n(a) Venus\n(b) Mars ✓\n(c) Saturn\n"
    "Question 2: RINGS\n(a) Venus\n(b) Mars\n(c) Saturn (correct)",
    "boxes": "RED\n[ ] Venus\n[X] Mars\n[ ] Saturn\n\nRINGS\n☐ Venus\n☐ Mars\n☒ Saturn",
    "boxes in a row": "1. RED\n☐ Venus ☒ Mars ☐ Saturn\n"
    "2. RINGS\n☐ a) Venus\n☐ b) Mars\n☑ c) Saturn",
    "verdicts": "1. RED\n[Faux] Venus\n[Vrai] Mars\n[Faux] Saturn\n"
    "2. RINGS\na) Venus [Faux]\nb) Mars [Faux]\nc) Saturn [Vrai]",
    "in a row": "1. RED (a) Venus (b) Mars (c) Saturn Answer: b\n"
    "2. RINGS\nA. Venus\tB. Mars\tC. Saturn\nAns: C",
    "two columns": "1. RED\nA. Venus\tC. Saturn\nB. Mars\nAnswer: B\n"
    "2. RINGS\nA. Venus   B. Mars\nC. Saturn\nAnswer: C",
    "no labels": "1. RED\nVenus\n*Mars\nSaturn\n2. RINGS\nVenus\nMars\n*Saturn",
    "no labels or numbers": "RED\nVenus\nMars*\nSaturn\n\nRINGS\nVenus\nMars\nSaturn*",
    "no labels, answers": "RED\nVenus\nMars\nSaturn\nAnswer: Mars\n\n"
    "RINGS\nVenus\nMars\nSaturn\nAnswer: C",
    "numbered options": "1. RED\n1) Venus\n2) Mars\n3) Saturn\nОтвет: 2\n"
    "2. RINGS\n1) Venus\n2) Mars\n3) Saturn\nОтвет: 3",
    "cyrillic": "Вопрос 1. RED\nа) Venus\nб) Mars\nв) Saturn\nОтвет: б\n"
    "Вопрос 2. RINGS\nа) Venus\nб) Mars\nв) Saturn\nОтвет: в",
    "arabic": "١- RED\nأ) Venus\nب) Mars\nج) Saturn\nالإجابة: ب\n"
    "٢- RINGS\nأ) Venus\nب) Mars\nج) Saturn\nالإجابة الصحيحة: ج",
    "chinese": "1、RED\nA．Venus B．Mars C．Saturn\n【答案】B\n"
    "2．RINGS\nA、Venus\nB、Mars\nC、Saturn\n答案：C",
    "korean": "1. RED\n① Venus ② Mars ③ Saturn\n정답: ②\n"
    "2. RINGS\n① Venus\n② Mars\n③ Saturn\n정답: 3",
    "chat": "**1. RED**\nA) Venus\nB) Mars\nC) Saturn\n**Answer:** B\n\n"
    "**2. RINGS**\nA) Venus\nB) Mars\nC) Saturn\n✅ **Answer: C**",
    "bare list": planets(end="Answers: B, C"),
    "list first": "Key: 1-B 2-C\n" + planets(),
    "letter in a blank": "B\t1. RED\na) Venus\nb) Mars\nc) Saturn\n"
    "C\t2. RINGS\na) Venus\nb) Mars\nc) Saturn",
    "roman": "1. RED\ni) Venus\nii) Mars\niii) Saturn\nAnswer: ii\n"
    "2. RINGS\nI. Venus\nII. Mars\nIII. Saturn\nAnswer: III",
    "double spaced": planets("Answer: B", "Answer: C").replace("\n", "\r\n\r\n"),
}
MARKDOWN = {
    "nested": "- RED\n  - Venus\n  - Mars (correct)\n  - Saturn\n"
    "- RINGS\n  - Venus\n  - Mars\n  - Saturn :white_check_mark:",
    "all ones": "1. RED\n   1. [ ] Venus\n   1. [x] Mars\n   1. [ ] Saturn\n"
    "1. RINGS\n   1. [ ] Venus\n   1. [ ] Mars\n   1. [x] Saturn",
    "tasks": "# Quiz\n## RED\n- [ ] Venus\n- [x] Mars\n- [ ] Saturn\n"
    "## RINGS\n* [ ] Venus\n* [ ] Mars\n* [x] Saturn",
    "bold": "1. RED\n   - Venus\n   - **Mars**\n   - Saturn\n"
    "1. RINGS\n   * a) Venus\n   * b) Mars\n   * **c) Saturn**",
    "highlight": "### Q1\nRED\na) Venus\nb) ==Mars==\nc) Saturn\n### Q2\n"
    "RINGS\na) Venus\nb) Mars\nc) <mark>Saturn</mark>",
    "folded": planets("<details><summary>Answer</summary>\nB\n</details>", "> **Answer:** C"),
    "table down": planets(end="| Question | Answer |\n|--|--|\n| 1 | B |\n| 2 | C |"),
    "table across": planets(end="## Key\n| No. | 1 | 2 |\n|--|--|--|\n| Key | b | c |"),
    "a table each": "|1|RED|\n|-|-|\n|A|Venus|\n|B|Mars|X|\n|C|Saturn|\n\n"
    "|Question|RINGS|\n|-|-|\n|Option A|Venus|\n|Option B|Mars|\n|Option C|Saturn|\n|Answer|C|",
    "sheet": "| Question | A | B | C | Answer |\n|-|-|-|-|-|\n"
    "| RED | Venus | Mars | Saturn | B |\n| RINGS | Venus | Mars | Saturn | C |",
}


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.docx"])
@pytest.mark.parametrize("habit", HABITS)
def test_each_habit_gives_the_same_questions(habit, name):
    text = HABITS[habit].replace("RED", RED).replace("RINGS", RINGS)
    if name == "a.docx":
        lines = text.replace("**", "").splitlines()
        sheet = read_file(word_file("".join(map(p, lines)))).sheet
    else:
        sheet = paper(text, name)

    assert (shown(sheet), sheet.problems) == (PLANETS, [])
    assert not any(question.explanation for question in sheet)


@pytest.mark.parametrize("habit", MARKDOWN)
def test_markdown_has_habits_of_its_own(habit):
    assert shown(paper(MARKDOWN[habit], "a.md")) == PLANETS


MARKS = {
    "bold": lambda run: setattr(run, "bold", True),
    "underlining": lambda run: setattr(run, "underline", True),
    "highlighting": lambda run: setattr(run.font, "highlight_color", WD_COLOR_INDEX.BRIGHT_GREEN),
    "colour": lambda run: setattr(run.font.color, "rgb", RGBColor(200, 0, 0)),
}


@pytest.mark.parametrize("style", ["List Bullet", "Normal"])
@pytest.mark.parametrize("mark", MARKS)
def test_in_word_a_key_may_stand_out(mark, style):
    document = Document()
    document.add_heading("Planets")
    for prompt, *options in PLANETS:
        document.add_paragraph(style="List Number").add_run(prompt).bold = True
        for option in options:
            run = document.add_paragraph(style=style).add_run(option.lstrip("*"))
            if option[0] == "*":
                MARKS[mark](run)

    sheet = paper_of(document)

    assert shown(sheet) == PLANETS
    assert mark in sheet.notices[0]


def paper_of(document):
    return read_file(attachment("a.docx", saved(document))).sheet


def test_words_automatic_letters_are_those_that_a_key_names():
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="%{n + 1}."/></w:lvl>'
        for n, form in enumerate(["decimal", "lowerLetter"])
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="1">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    )
    body = "".join(
        p(text.lstrip("*"), f'<w:numPr><w:ilvl w:val="{min(n, 1)}"/><w:numId w:val="1"/></w:numPr>')
        for question in PLANETS
        for n, text in enumerate(question)
    )

    file = word_file(body + p("Answers") + p("1. b") + p("2. c"), numbering=numbering)

    assert shown(read_questions(file)) == PLANETS


def test_word_tables_lay_out_options_and_hold_keys_and_a_picture_comes_along():
    document = Document()
    for number, (prompt, *_) in enumerate(PLANETS, 1):
        document.add_paragraph(f"{number}. {prompt}")
        if number == 1:
            document.add_picture(BytesIO(png()), width=2_000_000)
        cells = document.add_table(2, 4)._cells
        for cell, text in zip(cells, ["a.", "Venus", "c.", "Saturn", "b.", "Mars"], strict=False):
            cell.text = text
    document.add_paragraph("Marking scheme")
    for cell, text in zip(document.add_table(2, 2)._cells, "1B2C", strict=True):
        cell.text = text

    sheet = paper_of(document)

    (key,) = sheet.images
    assert shown(sheet) == [(f"{RED}\n![](picture:{key})", *PLANETS[0][1:]), PLANETS[1]]


@pytest.mark.parametrize("mark", ["bold", "highlight", "annotation", "colour", "line"])
def test_a_pdf_shows_its_keys_in_the_same_ways(mark):
    def page(canvas):
        y = 780
        for number, (prompt, *options) in enumerate(PLANETS, 1):
            canvas.setFont("Helvetica-Bold", 11)
            canvas.drawString(60, y := y - 30, f"{number}. {prompt}")
            for letter, option in zip("ABC", options, strict=True):
                used, y = mark * (option[0] == "*"), y - 15
                if used == "highlight":
                    canvas.setFillColorRGB(1, 1, 0)
                    canvas.rect(78, y - 3, 70, 13, stroke=0, fill=1)
                if used == "annotation":
                    canvas.highlightAnnotation("", (78, y - 3, 148, y + 10))
                canvas.setFillColorRGB(0, 0.5 * (used == "colour"), 0)
                canvas.setFont("Helvetica-Bold" if used == "bold" else "Helvetica", 11)
                canvas.drawString(80, y, f"{letter}. {option.lstrip('*')}")
                canvas.setFillColorRGB(0, 0, 0)
            if mark == "line":
                canvas.drawString(80, y := y - 15, f"Answer: {'BC'[number - 1]}")

    sheet = read_file(attachment("a.pdf", pdf(page))).sheet

    assert shown(sheet) == PLANETS
    assert str(sheet[1].location) == "question 2, page 1"


def test_other_kinds_of_question_and_feedback():
    sheet = paper(
        "1. Which are gases?\nA. Neon\n@ A noble one.\nB. Iron\nC. Argon\nAnswer: A and C\n"
        "Explanation: Iron is a metal.\nIt is solid.\n\n"
        "2. Water is wet.\nAnswer: True\n\n3. The capital of Peru is ____.\nAnswer: Lima\n\n"
        "4. RED\n*A. Mars\nB. Venus\nAnswer: A layer of rust covers it.\n\n"
        "5. RED\nA. Mars\nB. Venus\nAnswer: A - it is rusty."
    )

    assert [(q.type, q.correct, q.explanation) for q in sheet] == [
        ("multiple_select", ["Neon", "Argon"], "Iron is a metal.\nIt is solid."),
        ("true_false", ["True"], ""),
        ("short_answer", ["Lima"], ""),
        ("multiple_choice", ["Mars"], "A layer of rust covers it."),
        ("multiple_choice", ["Mars"], "it is rusty."),
    ]
    assert sheet[0].feedback == ["A noble one.", "", ""]


@pytest.mark.parametrize(
    "question",
    [
        ("E. coli is a what?", "*Bacterium", "Virus"),
        ("A. Lincoln led which country?", "Peru", "*The USA"),
        ("Which is a pointer?", "*int *p", "p*", "p*q"),
        ("Who wrote it?", "John B. Smith", "*Both A. and C.", "Ann"),
        ("Which hold?\n1. Ice floats.\n2. Iron floats.", "*1 only", "1 and 2"),
        ("What prints?\nif x:\n    print(1)", "*1", "2"),
        ("Which grade is best?", "B", "*A"),
        ("Which is acute?", "90° (right angle)", "*45°"),
        ("Which side is red?", "Starboard (right)", "*Port (left)"),
    ],
)
@pytest.mark.parametrize("number", ["", "7. "])
def test_text_that_looks_like_a_label_stays_text(question, number):
    prompt, *options = question
    lines = [f"{a}. {text.removeprefix('*')}" for a, text in zip("ABC", options, strict=False)]
    key = "ABC"[[text[0] for text in options].index("*")]
    text = "\n".join([number + prompt, *lines, f"ANSWER: {key}", ""])

    assert shown(paper(f"{text}\n{text}")) == [question] * 2


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("A. Mars\nB. Saturn", "has no correct answer marked"),
        ("A. Mars\n**B. Saturn**", "has no correct answer marked"),
        ("A. Mars\nB. Saturn\nAnswer: E", 'has the key "E", which matches none of its options'),
        ("*A. Mars\nB. Saturn\nAnswer: B", "has two keys that disagree"),
        ("A. Mars\nB. Saturn\nAnswer: A) Saturn", "whose label and text disagree"),
        ("A. Mars\nC. Saturn\nAnswer: C", "has options whose labels skip one"),
        ("A. an\nB. a\nAnswer: a", "which could be a label or an option's text"),
        ("A. Left\nB. Turn (right)", "has no correct answer marked"),
        ("A. x\nB. y\nC. z\nAnswer: A - C", "which matches none of its options"),
        ("Answer: B", 'has the key "B" but no options'),
        ("", "has neither options nor an answer"),
    ],
)
def test_a_doubtful_key_is_reported_with_its_place(second, cause):
    text = f"1. {RED}\nA. Mars\nB. Venus\nAnswer: A\n\n2. {RINGS}\n{second}"

    sheet = read_questions(attachment("a.txt", text))

    (problem,) = sheet.problems
    assert len(sheet) == 1
    assert problem.startswith(f'Question 2, line 6 ("{RINGS}")')
    assert problem.endswith(f"{cause}.")


@pytest.mark.parametrize("key", ["__init__", ":wq", "-5", "=4", "Why?", "a__b"])
def test_a_typed_answer_in_a_list_of_keys_stays_as_typed(key):
    sheet = paper(planets(end=f"3. What is typed?\n\nAnswer key\n1. B\n2. C\n3.\t{key}"))

    assert [question.correct for question in sheet] == [["Mars"], ["Saturn"], [key]]


@pytest.mark.parametrize("key", ["A. Venus, C. Saturn", "(A) (C)", "A. and C.", "A\nC. Saturn"])
def test_several_keys_are_all_read(key):
    first, _ = paper(planets(f"Answer: {key}", "Answer: C"))

    assert (first.correct, first.explanation) == (["Venus", "Saturn"], "")


def test_keys_under_other_numbers_than_their_questions_are_reported():
    third = "4. Which is hot?\nA. Venus\nB. Mars\nAnswers\n1. B\n2. C\n3. A"

    sheet = paper(planets(end=third).replace("2. RINGS", "3. RINGS"))

    assert shown(sheet) == PLANETS[:1]
    assert "is numbered otherwise" in sheet.problems[0]


def test_keys_for_several_versions_are_not_chosen_from():
    table = "| Q | Version A | Version B |\n|-|-|-|\n| 1 | A | B |\n| 2 | B | C |"

    sheet = paper(planets(end=f"## Answer key\n{table}"), "a.md")

    assert (sheet, len(sheet.problems)) == ([], 2)


def test_text_after_most_keys_explains_them():
    question = (
        "RED\nA. Venus\nB. Mars\nAnswer: B\nSkill: recall\n\nRust covers it, as it does iron."
    )

    sheet = paper("".join(f"{number}. {question}\n\n" for number in (1, 2, 3)))

    assert [each.explanation for each in sheet] == ["Rust covers it, as it does iron."] * 3


def test_aiken_is_read_by_place_alone():
    sheet = paper("Key - value: which?\nA. Answer: B\nB. [x] y (correct)\nC. *\nANSWER: A\n")

    assert shown(sheet) == [("Key - value: which?", "*Answer: B", "[x] y (correct)", "*")]


PROSE = "Keep the fire doors shut at all times, and report any that does not close by itself. "
TEXTS = {
    "review": f"# Fire\n{PROSE * 4}\n\n# Doors\n{PROSE * 4}\n\n# Review\n"
    + planets("Answer: B", "Answer: C"),
    "faq": "".join(f"Q: How do I do {n}?\nA: {PROSE}\n\n" for n in range(8)),
    "numbered faq": "".join(f"{n}. Why {n}?\nAnswer: {PROSE}\n\n" for n in range(1, 9)),
    "faq with lists": "".join(
        f"## What is {n}?\n- **Doors**\n- Keys\n- Bags\n\n" for n in range(8)
    ),
    "procedure": "".join(
        f"{n}. Before you leave:\na) Shut the door.\nb) Lock it.\n" for n in range(1, 9)
    ),
    "bold steps": "".join(
        f"{n}. Leave.\na) **Shut the door.**\nb) Lock it.\n" for n in range(1, 9)
    ),
    "checklist": "".join(f"## Room {n}\n- [x] Doors\n- [ ] Windows\n" for n in range(8)),
}


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("kind", TEXTS)
def test_a_text_to_teach_from_is_no_paper(kind, name):
    assert paper(TEXTS[kind], name) is None


def test_a_handbooks_review_questions_can_be_imported_on_purpose():
    text = f"Bring these:\n- Keys\n- Bags\n\n{TEXTS['review']}"
    file = attachment("a.md", text.replace("RED", RED).replace("RINGS", RINGS))

    sheet = read_questions(file)

    assert (shown(sheet), sheet.problems) == (PLANETS, [])
    assert "part of no question" in sheet.notices[0]


def test_a_file_with_no_questions_is_refused():
    with pytest.raises(ReadError, match=r"a\.md has no questions that can be read"):
        read_questions(attachment("a.md", PROSE))


@pytest.mark.parametrize(
    "keys",
    [
        "Answer key\nPart B\n1. C\nPart A\n1. B",
        "Answers\n\nSection: part b\n1 C\n\nSection: part a\n1 B",
        "Answer key\nPart A\n1. B\nPart B\n1. C",
    ],
)
def test_a_list_of_keys_is_matched_by_the_parts_that_it_names(keys):
    options = "A. Venus\nB. Mars\nC. Saturn\n"
    text = f"Part A: Colours\n1. RED\n{options}\nPart B: Shapes\n1. RINGS\n{options}\n{keys}"

    assert shown(paper(text)) == PLANETS


@pytest.mark.parametrize(
    ("question", "label", "key", "other"),
    [("{n}. {}", "abc", "{}", "~~{}~~"), ("## {}", "123", "**{}**", "{}")],
)
def test_keys_shown_by_their_look_never_reach_a_lesson(question, label, key, other):
    blocks = []
    for n, (prompt, *options) in enumerate(PLANETS, 1):
        blocks.append(question.format(prompt, n=n))
        looks = [key.format(o[1:]) if o[0] == "*" else other.format(o) for o in options]
        blocks.append("\n".join(f"{a}) {o}  " for a, o in zip(label, looks, strict=True)))

    assert shown(paper("\n\n".join(blocks), "a.md")) == PLANETS


def test_a_procedure_with_a_bold_step_under_each_question_is_taught():
    steps = "1. Open the panel.\n2. **Switch it off.**\n3. Close the panel.\n\n"
    text = "".join(f"## How do I stop the {tool}?\n\n{steps}" for tool in ("lathe", "saw", "drill"))

    assert paper(text, "a.md") is None
