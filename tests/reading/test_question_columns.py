"""Sheets whose headings do not say it all: what is worked out, what is asked, what is left be."""

import json
import pickle

import pytest

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading.questions import (
    QuestionSheet,
    UnknownColumns,
    find_questions,
    read_questions,
)
from teachers_aid.reading.questions.mapping import format_columns, parse_columns
from tests.reading.test_question_sheets import csv_file, saved, summary, workbook


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def sheet_of(text):
    return csv_file(*lines(text))


def answers(sheet):
    assert sheet.problems == []
    return ["/".join(f"*{o}" if o in q.correct else o for o in q.options) for q in sheet]


READ = {
    "Finland: no heading is known, and the key repeats an option": (
        """Nro|Aihe|Kysymys|Vaihtoehto 1|Vaihtoehto 2|Vaihtoehto 3|Oikea|Vaikeus
        1|Maantieto|Mikä on Suomen pääkaupunki?|Turku|Helsinki|Oulu|Helsinki|1
        2|Maantieto|Suurin järvi on|Saimaa|Inari|Päijänne|Saimaa|2""",
        ["Turku/*Helsinki/Oulu", "*Saimaa/Inari/Päijänne"],
    ),
    "Poland: a title, and letters under a known heading": (
        """Sprawdzian z przyrody, klasa 5
        Lp.|Pytanie|Wariant A|Wariant B|Wariant C|Poprawna odpowiedź
        1.|Która planeta jest czerwona?|Wenus|Mars|Ziemia|b
        2.|Które mają księżyce?|Wenus|Mars|Ziemia|b, c""",
        ["Wenus/*Mars/Ziemia", "Wenus/*Mars/*Ziemia"],
    ),
    "Russia: Cyrillic letters, of which В is the third": (
        """№|Вопрос|А|Б|В|Правильный ответ
        1|Столица Франции?|Лион|Ницца|Париж|В
        2|Столица Италии?|Милан|Рим|Турин|б""",
        ["Лион/Ницца/*Париж", "Милан/*Рим/Турин"],
    ),
    "Egypt: options headed first, second and third": (
        """السؤال|الخيار الأول|الخيار الثاني|الخيار الثالث|الإجابة الصحيحة
        ما عاصمة مصر؟|أسوان|القاهرة|الأقصر|القاهرة
        ما أطول نهر؟|دجلة|الفرات|النيل|النيل""",
        ["أسوان/*القاهرة/الأقصر", "دجلة/الفرات/*النيل"],
    ),
    "Japan: kana for letters": (
        """番号|問題文|ア|イ|ウ|正解
        1|日本の首都はどこですか。|大阪|東京|京都|イ""",
        ["大阪/*東京/京都"],
    ),
    "China: several keys run together, and a judgement": (
        """序号|题型|题干|选项A|选项B|选项C|正确答案|解析
        1|多选题|下列属于行星的是（ ）|火星|月球|金星|AC|月球是卫星
        2|判断题|地球是圆的。||||对|
        3|判断题|太阳是行星。||||错|""",
        ["*火星/月球/*金星", "*True/False", "True/*False"],
    ),
    "Korea: circled numbers": (
        """번호|문제|①|②|③|정답
        1|한국의 수도는?|부산|서울|대구|②""",
        ["부산/*서울/대구"],
    ),
    "Turkey: the letter comes first": (
        """Soru|A şıkkı|B şıkkı|C şıkkı|Doğru Cevap
        Başkent neresidir?|İzmir|Ankara|Bursa|B""",
        ["İzmir/*Ankara/Bursa"],
    ),
    "Greece: stars, and a question mark that is a semicolon": (
        """Ερώτηση|Επιλογή Α|Επιλογή Β|Επιλογή Γ
        Ποια είναι η πρωτεύουσα;|Πάτρα|*Αθήνα|Βόλος""",
        ["Πάτρα/*Αθήνα/Βόλος"],
    ),
    "India: sentences to finish": (
        """प्रश्न|विकल्प क|विकल्प ख|विकल्प ग|सही उत्तर
        भारत की राजधानी है|मुंबई|दिल्ली|पटना|दिल्ली
        सबसे लंबी नदी है|गंगा|यमुना|कावेरी|गंगा""",
        ["मुंबई/*दिल्ली/पटना", "*गंगा/यमुना/कावेरी"],
    ),
    "Hungary: options in one cell": (
        """Kérdés|Lehetőségek|Megoldás
        Melyik vörös?|Vénusz; Mars; Föld|Mars""",
        ["Vénusz/*Mars/Föld"],
    ),
    "Kenya: headings with nothing in common": (
        """Swali|Kwanza|Pili|Tatu|Jibu
        Mji mkuu wa Kenya?|Nairobi|Kisumu|Nakuru|Nairobi
        Mlima mrefu zaidi?|Elgon|Kenya|Longonot|Kenya""",
        ["*Nairobi/Kisumu/Nakuru", "Elgon/*Kenya/Longonot"],
    ),
    "Nigeria: the teacher and the class above the header": (
        """Name:|Mrs Okafor|Class:|7B
        Ibeere|Aṣayan 1|Aṣayan 2|Aṣayan 3|Idahun
        Olu ilu?|Eko|Abuja|Kano|Abuja""",
        ["Eko/*Abuja/Kano"],
    ),
    "France: every claim is true": (
        "Affirmation|Vrai ou faux\nLa glace est froide.|V\nLe feu est chaud.|V",
        ["*True/False", "*True/False"],
    ),
    "no header": (
        """Which is red?|Venus|Mars|Earth|Mars
        Which has rings?|Saturn|Mars|Io|Saturn""",
        ["Venus/*Mars/Earth", "*Saturn/Mars/Io"],
    ),
    "umlauts spelled out, and roots": (
        """Frage|A|B|C|Loesung
        Welche Zahl ist rational?|√2|0,5|π|B""",
        ["√2/*0,5/π"],
    ),
    "an unknown heading over a list, with letters": (
        """Frage|Zur Wahl|Lösung
        Rot?|Venus; Mars; Erde|B""",
        ["Venus/*Mars/Erde"],
    ),
    "a database's export": (
        """id|text|options|answer
        q1|Which is red?|["Venus, hot", "Mars"]|Mars
        q2|Which is big?|['Jupiter', 'Mars']|Jupiter""",
        ["Venus, hot/*Mars", "*Jupiter/Mars"],
    ),
    "commas throughout": (
        """id|text|options|answer
        q1|哪一顆是紅色的？|金星,火星,木星|火星
        q2|How many?|1,000, 2,000, 3,000|2,000""",
        ["金星/*火星/木星", "1,000/*2,000/3,000"],
    ),
    "a misspelt option heading": (
        "Question|Option A|Option B|Opton C|Answer\nRed?|Venus|Mars|Earth|B",
        ["Venus/*Mars/Earth"],
    ),
    "roman numerals": (
        "Question|i|ii|Answer\nRed?|Venus|Mars|ii\nHot?|Venus|Mars|i",
        ["Venus/*Mars", "*Venus/Mars"],
    ),
    "V and F": (
        "Pregunta|Respuesta\nEl hielo es frío.|V\nEl fuego es frío.|F",
        ["*True/False", "True/*False"],
    ),
    "words that happen to mean true or false": (
        """Question|Answer
        German for 'cold'?|kalt
        wrong (adj.)|falsch
        Dutch for 'where'?|waar
        German for 'warm'?|warm
        German for 'hot'?|heiß
        Berlin is in Germany.|true""",
        ["*kalt", "*falsch", "*waar", "*warm", "*heiß", "*True/False"],
    ),
    "questions worded alike, told apart by their numbers": (
        """No|Question|Option|Correct
        1|Pick the noun.|dog|yes
        1|Pick the noun.|run|no
        2|Pick the noun.|slowly|no
        2|Pick the noun.|table|yes""",
        ["*dog/run", "slowly/*table"],
    ),
    "questions worded alike, told apart by their options' numbers": (
        """No|Question|Option|Correct
        1|Pick the noun.|dog|yes
        2|Pick the noun.|run|no
        1|Pick the noun.|slowly|no
        2|Pick the noun.|table|yes""",
        ["*dog/run", "slowly/*table"],
    ),
}


@pytest.mark.parametrize("reader", [read_questions, find_questions])
@pytest.mark.parametrize("name", READ)
def test_columns_are_worked_out_in_any_language(reader, name):
    text, expected = READ[name]
    assert answers(reader(sheet_of(text))) == expected


def test_the_teacher_is_told_what_was_worked_out_and_what_was_not_read():
    sheet = read_questions(sheet_of(next(iter(READ.values()))[0]))

    (notice,) = sheet.notices
    assert 'the key in "Oikea"' in notice
    assert notice.endswith('Not read: "Nro", "Aihe", "Vaikeus".')
    stored = QuestionSheet.from_dict(json.loads(json.dumps(sheet.to_dict())))
    assert (stored, stored.notices) == (sheet, sheet.notices)


ASKED = {
    "letters": (
        """Câu|Nội dung|A|B|C|Đáp án
        1|Thủ đô là gì?|Huế|Hà Nội|Vinh|B
        2|Sông dài nhất?|Mê Kông|Hồng|Đà|A""",
        "Đáp án",
        ["Huế/*Hà Nội/Vinh", "*Mê Kông/Hồng/Đà"],
    ),
    "numbers, which may be a level": (
        "Question|A|B|C|Niveau\nRed?|Venus|Mars|Earth|2\nHot?|Venus|Mars|Earth|1",
        "Niveau",
        ["Venus/*Mars/Earth", "*Venus/Mars/Earth"],
    ),
    "letters, and no question mark": (
        """Väide|Üks|Kaks|Kolm|Õige
        Eesti pealinn on|Tartu|Tallinn|Narva|B
        Suurim saar on|Saaremaa|Muhu|Kihnu|A""",
        "Õige",
        ["Tartu/*Tallinn/Narva", "*Saaremaa/Muhu/Kihnu"],
    ),
    "keys that name a heading": (
        "Question|Red|Blue|Correct\nRed?|Io|Mars|Blue",
        "Blue",
        ["Io/*Mars"],
    ),
    "a first option that may be a topic": (
        """Swali|Kwanza|Pili|Tatu|Jibu
        Mji mkuu?|Kisumu|Nairobi|Nakuru|Nairobi
        Mlima mrefu?|Elgon|Longonot|Kenya|Kenya""",
        "Kwanza",
        ["Kisumu/*Nairobi/Nakuru", "Elgon/Longonot/*Kenya"],
    ),
    "a last option that is never the key": (
        "Swali|Moja|Mbili|Tatu|Jibu\nRed?|Mars|Io|None|Mars\nHot?|Moon|Sun|None|Sun",
        "Tatu",
        ["*Mars/Io/None", "Moon/*Sun/None"],
    ),
    "a heading that is partly known": (
        "Вопрос|Вариант 1|Вариант 2|Номер правильного ответа\nСтолица?|Тверь|Москва|2",
        "Вариант 1",
        ["Тверь/*Москва"],
    ),
    "a heading that is known as something else": (
        "Question|Eka 1|Eka 2|Mark\nRed?|Io|Mars|B",
        "Eka 1",
        ["Io/*Mars"],
    ),
    "sums": ("Lasku|A|B|C|Oikea\n2+2|1|2|4|C\n3*3|9|6|12|A", "Oikea", ["1/2/*4", "*9/6/12"]),
    "a mark beside each option": (
        "Kysymys|Vastaus 1|Oikein|Vastaus 2|Oikein\nPunainen?|Io|0|Mars|1\nKuu?|Io|1|Mars|0",
        "Oikein",
        ["Io/*Mars", "*Io/Mars"],
    ),
    "short answers": ("Kysymys|Vastaus\nPääkaupunki?|Helsinki", "Vastaus", ["*Helsinki"]),
    "claims": (
        "Väite|Totuus\nJää on kylmää.|TRUE\nTuli on kylmää.|FALSE",
        "Totuus",
        ["*True/False", "True/*False"],
    ),
    "the key, then wrong answers": (
        "Kysymys|Oikein|Väärin 1|Väärin 2\nPunainen?|Mars|Venus|Maa",
        "Oikein",
        ["*Mars/Venus/Maa"],
    ),
    "wrong answers beside a known key": (
        "Fråga|Rätt svar|Fel 1|Fel 2\nRöd?|Mars|Venus|Jorden",
        "Fel 1",
        ["*Mars/Venus/Jorden"],
    ),
    "a row for each option": (
        "Kysymys|Vaihtoehto|Oikein\nPunainen?|Venus|\n|Mars|x\nKuuma?|Venus|x\n|Mars|",
        "Oikein",
        ["Venus/*Mars", "*Venus/Mars"],
    ),
    "a vocabulary test": (
        "Sana|V1|V2|V3|Oikea\nkoira|cat|dog|cow|dog\nkissa|cat|hen|pig|cat",
        "Oikea",
        ["cat/*dog/cow", "*cat/hen/pig"],
    ),
}


@pytest.mark.parametrize("name", ASKED)
def test_a_doubtful_sheet_is_neither_guessed_nor_taught_but_comes_with_a_suggestion(name):
    text, heading, expected = ASKED[name]
    with pytest.raises(UnknownColumns, match=heading) as raised:
        find_questions(sheet_of(text))

    assert heading in raised.value.unknown
    for reader in (read_questions, find_questions):
        assert answers(reader(sheet_of(text), columns=raised.value.suggested)) == expected
    assert find_questions(sheet_of(text), columns={"text": True}) is None


def test_the_error_carries_a_preview_between_processes():
    with pytest.raises(UnknownColumns) as raised:
        read_questions(sheet_of(ASKED["letters"][0]))

    error = pickle.loads(pickle.dumps(raised.value)).to_dict()
    assert error["suggested"] == {"prompt": "B", "options": ["C", "D", "E"], "key": "F"}
    assert (error["letters"][5], error["headings"][5], error["rows"][0][5]) == ("F", "Đáp án", "B")
    assert error["message"] == str(raised.value)


ORDINARY = {
    "glossary": "Term|Definition\nPPE|Equipment worn to keep you safe.\nSDS|A safety data sheet.",
    "word list": "Suomi|English|Deutsch\nkoira|dog|Hund\ntaksi|taxi|Taxi\nkissa|cat|Katze",
    "budget": "Item|Q1|Q2|Q3|Peak\nPaper for the printers|10|20|30|30\nInk for the year|5|9|2|9",
    "unchanged budget": "Post|Plan|Actual\nRent of the hall|100|100\nHeat and light|50|50",
    "marks": "Oppilas|Koe 1|Koe 2|Koe 3|Arvosana\nAda Maria Virtanen|71|80|65|B\nBo|90|95|99|A",
    "FAQ": "Aihe|Kysymys|Vastaus\nAuto|Missä pysäköin?|Salin takana, missä tahansa ruudussa "
    "jossa ei ole nimeä.",
    "FAQ with no spaces": "问题|答案\n在哪里停车？|请停在体育馆后面任何没有写名字的车位上。",
    "results": "Round|Team 1|Team 2|Winner\nFinal|Spain|Italy|Spain\nSemi|Peru|Chile|Chile",
    "rota": "Day|Morning|Noon|Evening\nMonday|Ada|Bo|Cy\nTuesday|Bo|Cy|Bo\nFriday|Cy|Ada|Bo",
    "checklist": "Task|Done\nLock the door|TRUE\nSet the alarm|FALSE",
    "risks": "Hazard|Control|Owner|Rating\nWet floor in the hall|Put up a sign|Ada|2\n"
    "Loose cable in the lab|Tape it down|Bo|1",
    "form": "Field|Value\nName:|Ada\nRoom:|12",
    "inspection": "Check|How often\nExits clear?|Daily\nAlarm on?|Daily\nSigns lit?|Daily",
    "survey": "Kysymys|Valinta 1|Valinta 2\nLounas?|Keitto|Salaatti",
    "timetable": "Time|Room A|Room B|Room C\n9:00|Maths|Art|Music\n10:00|Art|Maths|Art",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_table_is_material_to_teach_from(name):
    assert find_questions(sheet_of(ORDINARY[name])) is None


@pytest.mark.parametrize(
    "options", ["√2|0,5|π", "f(x)|g|h", "*args|args|argv\nB?|a|b|c\nC?|A|B|C"], ids=str
)
def test_a_sign_that_belongs_to_an_option_marks_no_key(options):
    with pytest.raises(ReadError, match="no answer is marked"):
        read_questions(sheet_of(f"Question|A|B|C\nWhich?|{options}"))


AMBIGUOUS = ["Question|Option 1|Option 2|Option 3|Answer", "Exits?|2|3|1|2", "Drills?|3|1|2|3"]


@pytest.mark.parametrize("stray", ["|-|-|-|-", "Part 2|n/a|n/a|n/a|n/a", "Pets?|2|4|6|3"])
def test_one_stray_cell_does_not_settle_an_ambiguous_key(stray):
    file = csv_file(*AMBIGUOUS, stray)
    with pytest.raises(UnknownColumns, match="ambiguous") as raised:
        read_questions(file)

    for style, keys in (("text", ["2", "3"]), ("number", ["3", "2"])):
        sheet = find_questions(file, raised.value.suggested | {"key_style": style})
        assert [question.correct[0] for question in sheet[:2]] == keys


def test_a_latin_letter_under_cyrillic_headings_is_reported():
    sheet = read_questions(sheet_of("Вопрос|А|Б|В|Ответ\nГде?|там|тут|здесь|B"))
    assert "matches none" in sheet.problems[0]


@pytest.mark.parametrize(
    "text",
    [
        "Question|option1|option2|correctoption|feedback1|feedback2\nRed?|Venus|Mars|2|No.|Rust.",
        "Question|A|Feedback|B|Feedback|Answer\nRed?|Venus|No.|Mars|Rust.|B",
        "Question|Wrong answer|Why|Correct answer|Why\nRed?|Venus|No.|Mars|Rust.",
        "Question|Option|Correct|Feedback\nRed?|Venus||No.\n|Mars|x|Rust.",
    ],
)
def test_each_option_keeps_its_feedback_and_the_keys_is_the_explanation(text):
    (question,) = read_questions(sheet_of(text))
    assert (question.options, question.feedback) == (["Venus", "Mars"], ["No.", "Rust."])
    assert (question.correct, question.explanation) == (["Mars"], "Rust.")


def test_keys_on_a_sheet_of_their_own_are_matched_by_number_and_never_taught():
    book = workbook(
        Test=["No|Question|A|B", "1|Red?|Venus|Mars", "2|Hot?|Venus|Mars", "3|Big?|Io|Sun"],
        Key=["Question|Answer", "2|A", "1|B"],
        Notes=["Term|Meaning", "Orbit|The path round a star"],
    )
    sheet = find_questions(saved(book))

    assert [question.correct for question in sheet] == [["Mars"], ["Venus"]]
    assert "no correct answer" in sheet.problems[0]
    assert sheet.other_sheets == ["Notes"]


def test_columns_are_for_the_sheets_that_need_them():
    file = saved(
        workbook(
            Plain=["Question|Answer", "Capital of Peru?|Lima"],
            Viet=lines(ASKED["letters"][0]),
            Suomi=lines(ASKED["short answers"][0]),
            Terms=lines(ORDINARY["glossary"]),
        )
    )
    columns = []
    for name in ("Viet", "Suomi"):
        with pytest.raises(UnknownColumns, match=name) as raised:
            find_questions(file, columns)
        columns.append(raised.value.suggested)
    sheet = find_questions(file, columns)

    assert [question.correct[0] for question in sheet] == ["Lima", "Hà Nội", "Mê Kông", "Helsinki"]
    assert sheet.other_sheets == ["Terms"]


def test_columns_overrule_headings_and_go_by_letter_or_heading():
    file = sheet_of("Words\nSana|Answer|Question|Miksi\nkoira|x|dog|Because.")
    for columns in ({"prompt": "A", "key": "c"}, {"prompt": "sana", "key": ["Question"]}):
        sheet = read_questions(file, columns | {"explanation": "D"})
        assert summary(sheet) == [("koira", "short_answer", ["dog"], [])]
        assert sheet[0].explanation == "Because."


def test_a_sheet_with_no_header_loses_no_question():
    file = sheet_of("Pealinn on|Tartu|Tallinn|B\nSuurim saar on|Saaremaa|Muhu|A")
    assert len(read_questions(file, {"prompt": "A", "options": ["B", "C"], "key": "D"})) == 2


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"prompt": "A", "key": "Z"}, 'no column "Z"'),
        ({"prompt": "A", "key": "A"}, "given twice"),
        ({"key": "B"}, "name one prompt"),
        ({"prompt": "A", "answer": "B"}, "answer"),
        ({"prompt": "A", "key": "B", "sheet": "Two"}, 'no sheet "Two"'),
        ("A,B", "not understood"),
        (3, "not understood"),
    ],
)
def test_faulty_columns_are_refused_with_the_cause(columns, cause):
    with pytest.raises(ReadError, match=cause):
        read_questions(Attachment.from_bytes(b"x,y\nRed?,Mars", "quiz.csv"), columns)


def test_columns_can_be_typed_on_a_command_line():
    columns = {"prompt": ["B"], "options": ["C", "D"], "key": ["E"], "sheet": "Week 1"}
    for text in (format_columns(columns), "prompt=B,options=C,D,key=E,sheet=Week 1"):
        assert parse_columns(text) == columns == parse_columns(json.dumps(columns))
    assert parse_columns("text") == {"text": True}
