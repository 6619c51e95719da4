"""What is exported reads back the same."""

import random
from dataclasses import replace

import pytest

from teachers_aid.chat import Attachment
from teachers_aid.course import Course
from teachers_aid.plan import Citation
from teachers_aid.reading.questions import read_questions
from tests.exchange.support import IMAGE, PICTURE, Written, ask, bank, quiz

PIECES = [
    *("a<b", "x > y", "<b>", "</p>", "<script>alert(1)</script>", "<!--", "R&D", "&amp;", "&#60;"),
    *("]]>", "<![CDATA[", "~", "=", "#", "{", "}", ":", "\\", "::", "%50%", "->", "*", "_x0041_"),
    *("=SUM(A1:A2)", "$x^2$", r"\(\frac{a}{b}\)", "$$a_1 * b_2$$", "$5", '"quoted"', "it’s", "0"),
    *("`a = b`", "__init__", "C#", "if x:\n    return {1: 2}", "a\tb", "two  spaces", "one\ntwo"),
    *("one\n\ntwo", "ما هي الإجابة؟", "שלום", "می\u200cخواهم", "日本語", "🔥", "é", "B.", "1,5"),
]
TYPES = ("multiple_choice", "multiple_select", "true_false", "short_answer")


def random_question(chance, pieces=PIECES):
    def text(most=3):
        return " ".join(chance.choices(pieces, k=chance.randint(1, most)))

    type = chance.choice(TYPES)
    texts = list(dict.fromkeys(text(2) for _ in range(chance.choice([3, 4, 5, 12]))))
    if type == "true_false":
        texts = chance.choice([["True", "False"], ["Verdadero", "Falso"]])
    elif len(texts) < 2:
        return random_question(chance, pieces)
    count = {"multiple_select": chance.randint(1, len(texts)), "short_answer": len(texts)}
    keys = chance.sample(texts, count.get(type, 1))
    return ask(
        f"{text(5)}?",
        *(f"+{each}" if each in keys else each for each in texts),
        type=type,
        explanation=text(),
        feedback={each: text() for each in texts if chance.random() < 0.3},
    )


def read_back(format, course, **options):
    written = Written(format, course, **options)
    sheet = read_questions(Attachment.from_bytes(written.data, written.name))
    assert sheet.problems == []
    return sheet


def as_value(read, like):
    told = dict(zip(read.options, read.feedback, strict=False))
    return replace(
        like,
        prompt=read.prompt,
        # Two words for true and false are a choice of two wherever they are not English.
        type=like.type if like.options[0][0] == "Verdadero" else read.type,
        options=tuple((text, text in read.correct) for text in read.options),
        explanation=read.explanation,
        feedback={text: each for text, each in told.items() if each},
    )


@pytest.mark.parametrize("format", ["moodle-xml", "qti", "sheet"])
@pytest.mark.parametrize("seed", [1, 2])
def test_prompts_options_keys_and_feedback_come_back(format, seed):
    chance = random.Random(seed)
    questions = [random_question(chance) for _ in range(120)]
    few = [each for each in questions if len(each.options) <= 10]
    many = [each for each in questions if len(each.options) > 10]
    course = Course("Lab", tests=(quiz(*few, title="Few"), quiz(*many, title="Many")))

    for read, question in zip(read_back(format, course), few + many, strict=True):
        assert as_value(read, question) == question


def test_a_paper_comes_back_with_the_keys_from_its_last_pages():
    # On a page, spaces and line breaks are only layout.
    pieces = [each for each in PIECES if each == " ".join(each.split())]
    chance = random.Random(1)
    questions = [random_question(chance, pieces) for _ in range(80)]
    questions = [
        # A typed answer has no letter to tie its feedback to.
        replace(each, feedback={}) if each.type == "short_answer" else each
        for each in questions
        if len(each.options) <= 10
    ]
    tests = quiz(*questions[:30], pass_mark=70), quiz(*questions[30:], title="Exam")
    cited = {str(each.id): [Citation("rules.docx", "page 3", "So it is.")] for each in questions}
    sheet = read_back("paper", Course("Lab", tests=tests), citations=cited)

    for read, question in zip(sheet, questions, strict=True):
        hint = " (Select all that apply.)" if question.type == "multiple_select" else ""
        assert as_value(read, question) == replace(question, prompt=question.prompt + hint)


@pytest.mark.parametrize("format", ["moodle-xml", "qti", "cartridge", "paper"])
def test_a_picture_comes_back(format):
    sheet = read_back(format, bank(ask(f"What is this? {PICTURE}", "+A sign", "A door")))

    (image,) = sheet.images.values()
    assert (image.width, image.height) == (IMAGE.width, IMAGE.height)
    assert sheet[0].prompt == f"What is this? ![A green sign](picture:{image.key})"
