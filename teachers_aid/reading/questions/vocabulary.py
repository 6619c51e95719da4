"""The words that question sheets use, in English and the main European languages."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal

from teachers_aid.conf import QuestionType


def _table(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, text in words.items() for word in text.split()}


HEADER_WORDS = _table(
    question="question questions q ques qn prompt stem statement frage fragen fragetext pregunta "
    "preguntas enunciado enonce domanda pergunta questao vraag",
    item="item task problem aufgabe",
    further="other additional",
    option="option options opt choice choices alternative alternatives possible possibility opcion "
    "opciones alternativa choix proposition opzione opcao optie auswahl antwortmoglichkeit",
    answer="answer answers ans response responses antwort antworten respuesta respuestas reponse "
    "reponses risposta resposta antwoord",
    correct="correct right key keys accepted acceptable expected fraction richtig richtige "
    "korrekt korrekte correcta correctas correcto clave bonne bonnes correcte corretta esatta "
    "correta gabarito juist juiste goed goede",
    solution="solution losung solucion soluzione corrige",
    wrong="wrong incorrect distractor distractors distracter foil decoy falsch falsche incorrecta "
    "mauvaise incorrecte distracteur errata sbagliata errada incorreta fout foute",
    type="type kind format qtype typ fragetyp tipo soort",
    explanation="explanation explanations explain rationale feedback why reason justification "
    "erklarung begrundung explicacion explication spiegazione explicacao uitleg",
    number="no nr num number numbers # id index idx position numero nummer",
    filler="text wording body content the of for is s your quiz test exam mcq multiple general "
    "letter letters true false t or yes de la du texte texto",
    unrelated="image picture media audio video url link points point marks mark score weight time "
    "timer title name topic category tag tags level difficulty hint count author date status "
    "notes comment comments student pupil learner given rate percent total",
)

_TRUE = "true wahr richtig vrai verdadero cierto vero verdadeiro waar"
_FALSE = "false falsch faux falso onwaar"
TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)

TICKS = "✓✔☑✅√"
_YES = "x * + yes y t 1 100 100% correct right key ja j oui si sim correcto correcta [x] (x) ☒"
_NO = "no n f 0 0% - – — wrong incorrect nein non nao nee incorrecto incorrecta [] ✗ ✘ ❌ ☐"
FLAGS = TRUTHS | dict.fromkeys([*_YES.split(), *TICKS], True)
FLAGS |= dict.fromkeys([*_NO.split(), ""], False)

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


def simplify(text: str) -> str:
    """The text without case, accents or extra space."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(c for c in letters if unicodedata.category(c) != "Mn").split())


def declared_type(cell: str) -> Declared | None:
    """What a type cell says. None leaves the type to the answers."""
    letters = re.sub("[^a-z]", "", simplify(cell[:100]))
    return next((name for name, pattern in _TYPES if re.search(pattern, letters)), None)
