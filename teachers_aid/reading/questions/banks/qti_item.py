"""One QTI 1.2 item. Its keys are whatever its scoring rules reward."""

from __future__ import annotations

import re
from html import escape
from typing import NamedTuple

from teachers_aid.reading.elements import Element
from teachers_aid.reading.questions.banks import credit
from teachers_aid.reading.questions.banks.html_text import HtmlText
from teachers_aid.reading.questions.banks.xml import text_of, word_of
from teachers_aid.reading.questions.collector import Answer, Collector, unsupported
from teachers_aid.reading.questions.entry import UnreadableRow
from teachers_aid.translation import gettext

_RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
_TEXTS = ("mattext", "matemtext", "mat_formattedtext", "matimage", "matbreak")
_UNSUPPORTED = re.compile(
    r"essay|match|order|upload|calculated|text.only|dropdown|multiple.blanks|categor|hot.?spot"
    r"|likert|opinion|jumbled|blank plus|short response"
)
_BOUNDS = ("vargte", "varlte", "vargt", "varlt")
_IF_RIGHT, _IF_WRONG = ("correct_fb", "correct"), ("general_incorrect_fb", "incorrect")


class _Rule(NamedTuple):
    test: Element
    # The responses that it asks for, less those that it forbids.
    values: list[str]
    score: float
    feedback: list[str]


def read_item(collector: Collector, html: HtmlText, item: Element) -> None:
    shown = item.find("presentation")
    if shown is None:
        raise UnreadableRow(gettext("has no question"))
    collector.prompt = _text(collector, html, shown, outside="response_label")
    kind, responses = _kind(item), list(shown.iter(*_RESPONSES))
    if _UNSUPPORTED.search(kind.lower()) or len(responses) != 1:
        raise unsupported(
            kind or (gettext("several parts") if responses else gettext("description"))
        )
    (response,) = responses
    if response.tag not in _RESPONSES[:3] or response.get("rcardinality") == "Ordered":
        raise unsupported(kind or gettext("ordering or pointing"))
    rules = [_rule(condition) for condition in item.iter("respcondition")]
    notes = {n.get("ident", ""): _text(collector, html, n) for n in item.iter("itemfeedback")}
    if_right, if_wrong = (_take(notes, *names) for names in (_IF_RIGHT, _IF_WRONG))
    explanation = _take(notes, "general_fb", "solution")
    if response.tag == "response_lid":
        several = response.get("rcardinality", "").lower() == "multiple"
        keys = _keys(collector, rules, several)
        labels = [(label.get("ident", ""), label) for label in response.iter("response_label")]
        if keys - {ident for ident, _ in labels}:
            raise UnreadableRow(gettext("has a key that matches none of its options"))
        if len(dict(labels)) < len(labels):
            raise UnreadableRow(gettext("has two options with one identifier"))
        texts = {i: _text(collector, html, label) or word_of(label) for i, label in labels}
        answers = [Answer(text, i in keys, _feedback(i, rules, notes)) for i, text in texts.items()]
    else:
        several, texts = False, {text: text for text in _accepted(rules)}
        answers = [Answer(text, True, _feedback(text, rules, notes)) for text in texts]
    for rule in rules:
        if len(rule.values) != 1 and rule.score > 0:
            if_right = if_right or _take(notes, *rule.feedback)
        elif not rule.values and rule.test.find("other") is not None:
            is_first = rule is rules[0]  # After a rule that scores, it is for all other answers.
            text = _take(notes, *rule.feedback)
            explanation = explanation or (text if is_first else "")
            if_wrong = if_wrong or ("" if is_first else text)
    if {*notes.values()} - {"", *(answer.feedback for answer in answers)}:
        collector.lose(gettext("feedback that belongs to no answer was left out"))
    if response.tag != "response_lid":
        collector.add("short_answer", answers, explanation, if_right, if_wrong)
    elif re.search("true.?false", kind.lower()) and len(answers) == 2:
        collector.add("true_false", answers, explanation, if_right, if_wrong)
    else:
        collector.add(
            "multiple_select" if several else "multiple_choice",
            answers,
            *(explanation, if_right, if_wrong),
        )


def _kind(item: Element) -> str:
    fields = {
        word_of(field.find("fieldlabel")): word_of(field.find("fieldentry"))
        for field in item.iter("qtimetadatafield")
    }
    stated = next(item.iter("bbmd_questiontype", "qmd_itemtype"), None)
    return fields.get("question_type") or fields.get("cc_profile") or word_of(stated)


def _text(collector: Collector, html: HtmlText, holder: Element, outside: str = "-") -> str:
    parts = []
    for part in holder.iter(*_TEXTS, "mataudio", "matvideo"):
        if any(parent.tag in (outside, "altmaterial") for parent in part.iterancestors()):
            continue
        if part.tag == "matimage":
            address = part.get("uri") or f"data:;base64,{word_of(part)}"
            parts.append(html.read(f'<img src="{escape(address)}">'))
        elif part.tag not in _TEXTS:
            collector.lose(gettext("a sound, a video or an embedded object was left out"))
        elif "html" in part.get("texttype", "").lower() or part.tag == "mat_formattedtext":
            parts.append(html.read(text_of(part)))
        else:
            parts.append(word_of(part))
    return "\n".join(filter(None, parts))


def _rule(condition: Element) -> _Rule:
    test = condition.find("conditionvar")
    test = condition if test is None else test
    values = [
        word_of(value)
        for value in test.iter("varequal")
        if not sum(1 for _ in value.iterancestors("not")) % 2 and word_of(value)
    ]
    score = 0.0
    for change in condition.iterchildren("setvar"):
        if re.search("incorrect|wrong", change.get("varname", ""), re.IGNORECASE):
            continue
        amount = 100 if word_of(change) == "SCORE.max" else credit.number(word_of(change) or "0")
        score = -amount if change.get("action") == "Subtract" else amount
    links = [link.get("linkrefid", "") for link in condition.iterchildren("displayfeedback")]
    return _Rule(test, values, score, links)


def _keys(collector: Collector, rules: list[_Rule], several: bool) -> set[str]:
    scoring = [rule for rule in rules if rule.score > 0 and rule.values]
    # Several keys are rewarded together in one rule, or each in its own.
    if not several or any(len(rule.values) > 1 for rule in scoring):
        best = max((rule.score for rule in scoring), default=0)
        if any(rule.score < best for rule in scoring):
            collector.lose(gettext("an answer that earned part of the mark counts as wrong"))
        scoring = [rule for rule in scoring if rule.score == best]
        has_choice = any(rule.test.find(".//or") is not None for rule in scoring)
        if several and (has_choice or len({frozenset(rule.values) for rule in scoring}) > 1):
            raise UnreadableRow(
                gettext("accepts more than one set of answers, which cannot be imported")
            )
    return {value for rule in scoring for value in rule.values}


def _accepted(rules: list[_Rule]) -> list[str]:
    best = max((rule.score for rule in rules), default=0)
    texts = []
    for rule in (rule for rule in rules if rule.score == best > 0):
        bounds = [word_of(bound) for bound in rule.test.iter(*_BOUNDS)]
        if len(bounds) == 1 or len(set(map(credit.number, bounds))) > 1:
            raise credit.out_of_range()
        if rule.test.find(".//varsubstring") is not None:
            raise UnreadableRow(gettext("accepts a pattern, which cannot be imported"))
        texts += rule.values or bounds[:1]
    return texts


def _feedback(value: str, rules: list[_Rule], notes: dict[str, str]) -> str:
    links = [link for rule in rules if rule.values == [value] for link in rule.feedback]
    texts = (notes.get(link, "") for link in links or (f"{value}_fb", value))
    return "\n\n".join(dict.fromkeys(filter(None, texts)))


def _take(notes: dict[str, str], *names: str) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, (notes.pop(name, "") for name in names))))
