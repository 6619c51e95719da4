"""The words that question sheets use, in the commonest languages."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal

from teachers_aid.conf import QuestionType


def simplify(text: str) -> str:
    """The text without case, accents or extra space."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(c for c in letters if unicodedata.category(c) != "Mn").split())


def _table(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, text in words.items() for word in simplify(text).split()}


HEADER_WORDS = _table(
    question="question questions q ques qn prompt stem statement frage fragen fragetext aussage "
    "pregunta preguntas enunciado afirmación énoncé affirmation domanda domande quesito pergunta "
    "perguntas questão vraag vragen stelling pytanie otázka fråga spørsmål spørgsmål soru soal "
    "pertanyaan вопрос питання запитання سؤال السؤال "
    "题目 题干 问题 试题 題目 題幹 問題 問題文 質問 문제 질문",
    item="item task problem aufgabe",
    further="other additional",
    option="option options opt choice choices alternative alternatives possible possibility opción "
    "opciones alternativa alternativas choix proposition propositions opzione opzioni opção opções "
    "optie opties optionen auswahl antwortmöglichkeit antwortmöglichkeiten 选项 選項 選択肢 보기",
    answer="answer answers ans response responses antwort antworten respuesta respuestas réponse "
    "réponses risposta risposte resposta respostas antwoord antwoorden odpowiedź odpověď svar "
    "cevap jawaban ответ відповідь الإجابة الجواب 答案 解答 答え 답",
    correct="correct right key keys accepted acceptable expected fraction richtig richtige "
    "korrekt korrekte correcta correctas correcto clave bonne bonnes correcte corretta esatta "
    "correta gabarito juist juiste goed goede poprawna prawidłowa správná rätt riktig doğru kunci "
    "правильный верный правильна الصحيحة 正确答案 参考答案 标准答案 正確答案 正解 正答 정답",
    solution="solution lösung lösungen solución soluzione solução corrigé oplossing",
    wrong="wrong incorrect distractor distractors distracter foil decoy falsch falsche incorrecta "
    "mauvaise incorrecte distracteur errata sbagliata errada incorreta fout foute błędna yanlış "
    "неправильный неверный неправильна",
    type="type kind format qtype typ fragetyp tipo soort тип 题型 題型",
    explanation="explanation explanations explain rationale feedback why reason justification "
    "erklärung begründung rückmeldung explicación retroalimentación explication rétroaction "
    "spiegazione explicação justificativa uitleg wyjaśnienie açıklama pembahasan пояснение "
    "объяснение пояснення 解析 解説 해설",
    number="no nr num number numbers # id index idx position numero nummer номер "
    "序号 题号 番号 번호",
    filler="text wording body content the of for is s your quiz test exam mcq multiple general "
    "letter letters true false t or yes de la du texte texto",
    unrelated="image picture media audio video url link points point marks mark score weight time "
    "timer title name topic category tag tags level difficulty hint count author date status "
    "notes comment comments student pupil learner given rate percent total",
)
# Scripts that put no space between words.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_UNSPACED = re.compile(f"[{UNSPACED}]")
# A question, a gap to fill or a sum to do. Greek asks with a semicolon.
ASKS = re.compile(
    r"[?？؟¿](?!\w+=)|__|…|\.\.\.|[(（]\s*[)）]|=$|[ά-ώ][;\u037e]$|か。$|^\d+ ?[+*×÷] ?\d+$"
)

_TRUE = simplify(
    "true wahr richtig vrai verdadero cierto vero verdadeiro waar juist prawda pravda doğru igaz "
    "tosi sant benar верно правда σωστό 正确"
)
_FALSE = simplify(
    "false falsch faux falso onwaar onjuist fałsz nepravda yanlış hamis epätosi falskt salah "
    "неверно ложь λάθος 错误"
)
TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_AYES = simplify("yes ja oui si sim tak ano igen kyllä evet ya да так ναι نعم 是 はい 예")
_NOES = simplify("no nein non não nee nej nie ne nem ei hayır tidak нет ні όχι لا 否 いいえ 아니오")
YES_OR_NO = dict.fromkeys(_AYES.split(), True) | dict.fromkeys(_NOES.split(), False)

TICKS = "✓✔☑✅√"
_YES = "x * + y t 1 100 100% correct right key j correcto correcta [x] (x) ☒"
_NO = "n f 0 0% - – — wrong incorrect incorrecto incorrecta [] ✗ ✘ ❌ ☐"
FLAGS = TRUTHS | YES_OR_NO | dict.fromkeys([*_YES.split(), *TICKS], True)
FLAGS |= dict.fromkeys([*_NO.split(), ""], False)

CROSSES = ("x", "*", *TICKS)

# "choice" is any question with options: many sheets call both kinds "multiple choice".
Declared = QuestionType | Literal["choice", "unsupported"]
_TYPES: tuple[tuple[Declared, str], ...] = (
    ("unsupported", r"match|order|sequenc|rank|sort|poll|survey|likert|draw|essay|^(es?|mt|ord)$"),
    ("true_false", r"true.*false|^(tf|torf)$|^bool|(wahr|richtig).*falsch|vrai.*faux|^v.*falso$"),
    ("multiple_choice", r"single|radio|^(sc|scq|oneanswer|selectone)$"),
    (
        "multiple_select",
        r"multi.*(select|resp|answer|correct)|check|(select|tick)all|mehrfach|^(mr|ms|ma|msq|mrq)$",
    ),
    ("short_answer", r"short|fill|blank|open|free|typ(e|ing)|numer|^(fb|fib|fitb|sa|text)$"),
    ("choice", r"choice|^(mc|mcq|qcm)$"),
)


def count_words(text: str) -> int:
    """Where words are not spaced, two characters count as one."""
    return len(text.split()) + len(_UNSPACED.findall(text)) // 2


def meaning_of(word: str) -> str | None:
    """Of a simplified word in a heading. "Loesung" is "Lösung" on a keyboard with no umlauts."""
    return HEADER_WORDS.get(word) or HEADER_WORDS.get(re.sub("(?<=[aou])e", "", word))


def declared_type(cell: str) -> Declared | None:
    """What a type cell says. None leaves the type to the answers."""
    letters = re.sub("[^a-z]", "", simplify(cell[:100]))
    return next((name for name, pattern in _TYPES if re.search(pattern, letters)), None)
