"""The ways in which a model might keep a question's options and its key."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from teachers_aid.catalog.inspect import traits
from teachers_aid.catalog.options import fold_label, holds_list
from teachers_aid.plan import to_json

_TEXT = (models.CharField, models.TextField)
_NUMBER = (models.IntegerField, models.FloatField, models.DecimalField)
_OPTION = r"(?:option|choice|answer|alternative|variant|opt?|ans|response|possibility)"
_KEY = re.compile(
    rf"(?:is_)?(?:correct|right)_?(?:{_OPTION}s?)?_?(?:index|indices|indexes|idx|number|no|letter"
    r"|key|text)?|(?:answer|ans)s?(?:_?(?:key|index|idx|number|letter))?|key|solution"
)
_FLAG = re.compile(r"correct|(?:^|_|is)right|is_?(?:answer|true|valid|solution|key)")
# As in show_correct_answers, which is a setting of a test.
_SETTING = re.compile(r"(?:^|_)(?:show|display|reveal|hide|allow|shuffle|require|all|auto)")
_WORDING = re.compile(f"text|label|content|value|{_OPTION}")
_SCORE = re.compile(r"(?:^|_)(?:score|points?|fraction|weight|marks?|grade|credit|correct)s?$")
_SUFFIXES = (
    [str(number) for number in range(1, 27)],
    [str(number) for number in range(26)],
    list(ascii_lowercase),
    ["one", "two", "three", "four", "five", "six"],
)
_SUFFIX = re.compile(
    rf"(|{_OPTION}_?|\w+_)({'|'.join(_SUFFIXES[3])}|\d\d?|[a-z])(_text)?|(\w+?)(\d\d?)"
)


@dataclass(frozen=True)
class Answers:
    # How much this says that the model is a question.
    weight: float
    option: Any = None
    # For the entity that holds the options: the option's, or else the question's.
    keys: dict[str, Any] = field(default_factory=dict)
    doubt: str = ""


def ways_to_answer(question: Any, others: Sequence[Any]) -> Iterator[Answers]:
    fields = [f for f in question._meta.concrete_fields if f.editable and not f.is_relation]
    for model in others:
        if model is not question and any(k.related_model is question for k in traits.keys(model)):
            yield from _in_rows(model)
    yield from _in_columns(fields)
    yield from _in_a_list(fields)
    key = _key_among(f for f in fields if isinstance(f, _TEXT) and not f.choices)
    # One typed answer, unless other columns hold answers in a way that we do not know.
    if key and not any(is_about_answers(each.name) for each in fields if each is not key):
        yield Answers(1, keys={"options": {"key": key.name}})


def is_about_answers(name: str) -> bool:
    return bool(re.search(rf"(?:^|_){_OPTION}s?(?:$|_|\d)|correct|wrong", name.lower())) or bool(
        _KEY.fullmatch(name.lower())
    )


def _in_rows(model: Any) -> Iterator[Answers]:
    fields = model._meta.concrete_fields
    if not any(isinstance(each, _TEXT) and not each.choices for each in fields):
        return
    is_named = bool(re.fullmatch(_OPTION, traits.words(model)[-1]))
    weight = 2 if is_named else traits.name_score(model, "question_option")
    flags = [f for f in fields if isinstance(f, models.BooleanField) and _is_flag(f.name)]
    scores = [f for f in fields if isinstance(f, _NUMBER) and _SCORE.search(f.name)]
    if flags:
        yield Answers(4 + weight, model, {"roles": {"is_correct": flags[0].name}})
    elif scores and is_named:
        keys: dict[str, Any] = {"roles": {"is_correct": scores[0].name}}
        most = max([value for value, _ in scores[0].flatchoices], default=0)
        if most == 100 or _limit(scores[0], MaxValueValidator) == 100:
            keys["right_score"] = 100
        doubt = f'A right answer gets the score {keys.get("right_score", 1)} ("right_score").'
        yield Answers(3 + weight, model, keys, doubt)


def _is_flag(name: str) -> bool:
    return bool(_FLAG.search(name.lower())) and not _SETTING.search(name.lower())


def _in_columns(fields: Sequence[Any]) -> Iterator[Answers]:
    series: dict[str, dict[str, Any]] = defaultdict(dict)
    for each in fields:
        if isinstance(each, _TEXT) and (found := _SUFFIX.fullmatch(each.name.lower())):
            series[found[1] or found[4] or ""][found[2] or found[5]] = each
    for prefix, by_suffix in series.items():
        order = next((s for s in _SUFFIXES if set(s[: len(by_suffix)]) == set(by_suffix)), [])
        columns = [by_suffix[suffix] for suffix in order[: len(by_suffix)]]
        if len(columns) < 2 or re.search("wrong|incorrect|distract|false", prefix):
            continue
        weight = 6 if re.search(_OPTION, prefix) else 4
        names = [column.name for column in columns]
        flags = [f.name for f in fields if isinstance(f, models.BooleanField) and _is_flag(f.name)]
        if len(flags) == len(columns):
            yield Answers(weight, keys={"options": {"columns": names, "key": flags}})
        elif key := _key_among(f for f in fields if f not in columns):
            key_is, doubt = _key_is(key, columns, order[0])
            options = {"columns": names, "key": key.name, "key_is": key_is}
            yield Answers(weight, keys={"options": options}, doubt=doubt)


def _in_a_list(fields: Sequence[Any]) -> Iterator[Answers]:
    for each in filter(holds_list, fields):
        if not re.fullmatch(rf"(?!correct|right)(?:\w+_)?{_OPTION}s(?:_\w+)?", each.name):
            continue
        options: dict[str, Any] = {"field": each.name}
        sample = f"{each.help_text} {each.get_default()}"
        parts = re.findall(r"""["'](\w\w+)["']\s*:""", sample)
        text = next(filter(_WORDING.fullmatch, parts), "")
        if key := _key_among(f for f in fields if f is not each):
            key_is, doubt = _key_is(key, [], "0")
            options |= {"key": key.name, "key_is": key_is} | ({"text": text} if text else {})
            if isinstance(each.get_default(), dict) and key_is == "letter":
                options["labelled"] = True
            yield Answers(6, keys={"options": options}, doubt=doubt)
            continue
        correct = next(filter(_is_flag, parts), "")
        options |= {"text": text or "text", "correct": correct or "is_correct"}
        options |= {"feedback": "feedback"} if "feedback" in parts else {}
        doubt = "" if text and correct else "TODO: check these names against a stored option."
        yield Answers(3, keys={"options": options}, doubt=doubt)


def _key_among(fields: Iterator[Any]) -> Any:
    keys = [
        each
        for each in fields
        if _KEY.fullmatch(each.name.lower()) and not isinstance(each, models.BooleanField)
    ]
    return min(keys, key=lambda key: not re.search("correct|right", key.name), default=None)


def _key_is(key: Any, columns: Sequence[Any], first: str) -> tuple[Any, str]:
    """What the key's column holds, and the doubt where its definition does not settle that."""
    firsts = {"letter": "a", "number": "1", "index": "0"}
    if columns:
        firsts = {"column": fold_label(columns[0].name)} | firsts
    inner = getattr(key, "base_field", key)
    if choices := [to_json(value) for value, _ in inner.flatchoices if value not in ("", None)]:
        kinds = (kind for kind, label in firsts.items() if label == fold_label(choices[0]))
        return next(kinds, choices), ""
    said = f"{key.name} {key.help_text} {key.verbose_name}".lower()
    least = _limit(inner, MinValueValidator)
    if re.search(r"(?:\b0|zero)[- ](?:based|indexed)|from (?:0|zero)|\b0 ?(?:-|to|,) ?\d", said):
        return "index", ""
    if least == 1 or re.search(r"(?:\b1|one)[- ]based|from (?:1|one)|\b1 ?(?:-|to|,) ?\d", said):
        return "number", ""
    if re.search(r"letter|\ba ?(?:,|-|/|to) ?[b-f]\b", said):
        return "letter", ""
    if isinstance(inner, _TEXT) and key.has_default():
        for kind in (k for k, label in firsts.items() if label == fold_label(key.get_default())):
            return kind, ""
    doubt = f'TODO: check "key_is" against a stored {key.name}: a wrong guess stores wrong keys.'
    if isinstance(inner, models.IntegerField) or re.search("ind(?:ex|ices)|idx", said):
        from_zero = least == 0 or first == "0" or re.search("ind(?:ex|ices)|idx", said)
        return "index" if from_zero and not re.search("number", key.name) else "number", doubt
    room = getattr(inner, "max_length", None) or float("inf")
    if room <= 2:
        return "number" if columns and first == "1" else "letter", doubt
    is_narrow = columns and room < min(columns[0].max_length or 50, 50)
    if is_narrow:
        return "column" if room >= len(columns[0].name) else "letter", doubt
    return "text", doubt


def _limit(key: Any, kind: type) -> Any:
    """As the site declares it, and not the range that the database gives every number."""
    return next((v.limit_value for v in key._validators if isinstance(v, kind)), None)  # type: ignore[attr-defined]
