"""The ways in which a model might keep a question's options and its key."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from string import ascii_lowercase
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from teachers_aid.catalog.inspect import traits
from teachers_aid.catalog.key_names import (
    KEY,
    OPTION,
    WRONG,
    is_about_answers,
    key_values,
    needs_key_values,
    says_right,
)
from teachers_aid.catalog.options import fold_label, holds_list
from teachers_aid.plan import to_json

_TEXT = (models.CharField, models.TextField)
_NUMBER = (models.IntegerField, models.FloatField, models.DecimalField)
_WORDING = re.compile(f"text|label|content|value|{OPTION}")
# Whole names only: negative_marks and penalty_points count against an option.
_SCORE = re.compile(
    rf"(?:{OPTION}_?)?(?:score|point|fraction|weight|mark|grade|credit)s?(?:_?value|_awarded)?"
)
_PENALTY = re.compile(r"penal|deduct|subtract|minus|lost|negative mark")
_WRONG_ANSWERS = re.compile(rf"(?:{OPTION}s?_?)?{WRONG}s?_?(?:{OPTION}s?_?)?(?:list|json)?")
_OPTION_LIST = re.compile(
    rf"(?:(?:answer|question|mcq?|multiple_choice|possible|available|all)_)?{OPTION}s"
    r"(?:_(?:list|json|data|array|text))?"
)
# Numbered columns that stand beside options, and are none.
_ASIDE = re.compile(
    r"hint|clue|tip|image|img|pic|photo|audio|video|url|link|tag|keyword|note|step|line|part|feedback"
    r"|expla|reason|accept|correct|right|wrong|user|student"
)
_SUFFIXES = (
    [str(number) for number in range(1, 27)],
    [str(number) for number in range(26)],
    list(ascii_lowercase),
    ["one", "two", "three", "four", "five", "six"],
)
_SUFFIX = re.compile(
    rf"(|{OPTION}_?|\w+_)({'|'.join(_SUFFIXES[3])}|\d\d?|[a-z])(_text)?|(\w+?)(\d\d?)"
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
        if _points_at(model, question):
            yield from _in_rows(model)
    yield from _in_columns(fields)
    yield from _in_a_list(fields)
    yield from _apart(fields)
    key = _key_among(f for f in fields if isinstance(f, _TEXT) and not f.choices)
    # One typed answer, unless other columns or rows hold answers in a way that we do not know.
    has_more = any(is_about_answers(each.name) for each in fields if each is not key)
    if key and not (has_more or option_rows(question, others)):
        yield Answers(1, keys={"options": {"key": key.name}})


def option_rows(question: Any, others: Sequence[Any]) -> list[Any]:
    """The models that, by their names, hold its options, whether or not they say which is right."""
    return [
        model
        for model in others
        if re.fullmatch(f"{OPTION}s?|distractors?", traits.words(model)[-1])
        # An Answer with no flag is as often a learner's.
        and (traits.words(model)[-1] != "answer" or len(traits.keys(model)) < 2)
        and _has_words(model)
        and not traits.is_record(model)
        and (
            _points_at(model, question)
            or _points_at(question, model)
            or traits.many_to_many(question, model)
        )
    ]


def _points_at(model: Any, other: Any) -> bool:
    return model is not other and any(key.related_model is other for key in traits.keys(model))


def _has_words(model: Any) -> bool:
    return any(isinstance(f, _TEXT) and not f.choices for f in model._meta.concrete_fields)


def _in_rows(model: Any) -> Iterator[Answers]:
    if not _has_words(model):
        return
    fields = [f for f in model._meta.concrete_fields if not f.is_relation]
    is_named = bool(re.fullmatch(OPTION, traits.words(model)[-1]))
    weight = 2 if is_named else traits.name_score(model, "question_option")
    kinds = (models.BooleanField, *((models.CharField, *_NUMBER) if is_named else ()))
    flags = [f for f in fields if isinstance(f, kinds) and says_right(f.name) is not None]
    # A number or a text called `key` is an option's label.
    flags = [f for f in flags if isinstance(f, models.BooleanField) or f.name != "key"]
    flags = [f for f in flags if key_values(f)]
    scores = [
        each
        for each in fields
        if isinstance(each, _NUMBER)
        and _SCORE.fullmatch(each.name.lower())
        and not _PENALTY.search(f"{each.verbose_name} {each.help_text}".lower())
    ]
    if flags:
        flag = min(flags, key=lambda f: (_is_vague(f.name), not isinstance(f, models.BooleanField)))
        keys: dict[str, Any] = {"roles": {"is_correct": flag.name}}
        right, wrong = map(to_json, key_values(flag) or ())
        if needs_key_values(flag) or right != 1:
            keys["key_values"] = [right, wrong]
        is_sure = not _is_vague(flag.name) and (
            flag.choices or isinstance(flag, models.BooleanField)
        )
        doubt = f"TODO: check that {flag.name} is {right!r} for a right option, and else {wrong!r}."
        yield Answers(4 + weight, model, keys, "" if is_sure else doubt)
    elif scores and is_named:
        keys = {"roles": {"is_correct": scores[0].name}}
        most = max([value for value, _ in scores[0].flatchoices], default=0)
        if most == 100 or _limit(scores[0], MaxValueValidator) == 100:
            keys["right_score"] = 100
        doubt = (
            f"TODO: check that {scores[0].name} is what an option earns. A right one gets "
            f'{keys.get("right_score", 1)} ("right_score"), and a wrong one 0.'
        )
        yield Answers(3 + weight, model, keys, doubt)


def _is_vague(flag: str) -> bool:
    """Such as is_valid, which may be about something else."""
    return not re.search("rect|reta|right|wrong|distract|ans", flag.lower())


def _series(fields: Sequence[Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Numbered or lettered text columns: how their names start, and each by its ending."""
    series: dict[str, dict[str, Any]] = defaultdict(dict)
    for each in fields:
        if isinstance(each, _TEXT) and (found := _SUFFIX.fullmatch(each.name.lower())):
            series[found[1] or found[4] or ""][found[2] or found[5]] = each
    for prefix, by_suffix in series.items():
        order = next((s for s in _SUFFIXES if set(s[: len(by_suffix)]) == set(by_suffix)), [])
        if len(order) > 1 and len(by_suffix) > 1:
            yield prefix, {suffix: by_suffix[suffix] for suffix in order[: len(by_suffix)]}


def _in_columns(fields: Sequence[Any]) -> Iterator[Answers]:
    for prefix, by_suffix in _series(fields):
        if _ASIDE.search(prefix) or re.search(WRONG, prefix):
            continue
        # Above rows with a flag, which beside such columns are learners' answers.
        weight = 6.5 if re.search(OPTION, prefix) else 4
        columns = list(by_suffix.values())
        names = [column.name for column in columns]
        flags = [_flag_beside(column, suffix, fields) for suffix, column in by_suffix.items()]
        if all(flags):
            yield Answers(weight, keys={"options": {"columns": names, "key": flags}})
        elif key := _key_among(f for f in fields if f not in columns):
            key_is, doubt = _key_is(key, columns, next(iter(by_suffix)))
            options = {"columns": names, "key": key.name, "key_is": key_is}
            yield Answers(weight, keys={"options": options}, doubt=doubt)


def _flag_beside(column: Any, suffix: str, fields: Sequence[Any]) -> str:
    """The boolean that says that this column is right, in whatever order they are declared."""
    own = re.compile(rf"{column.name.lower()}|(?<![a-z]){suffix}(?![a-z\d])|(?<=\D){suffix}$")
    for each in fields:
        rest, count = own.subn("", each.name.lower(), count=1)
        if count and isinstance(each, models.BooleanField) and says_right(rest):
            return str(each.name)
    return ""


def _apart(fields: Sequence[Any]) -> Iterator[Answers]:
    key = _key_among(f for f in fields if isinstance(f, _TEXT) and not f.choices)
    homes: list[dict[str, Any]] = [
        {"columns": [column.name for column in by_suffix.values()]}
        for prefix, by_suffix in _series(fields)
        if _WRONG_ANSWERS.fullmatch(prefix)
    ]
    for each in (each for each in fields if _WRONG_ANSWERS.fullmatch(each.name.lower())):
        if holds_list(each):
            homes.append({"field": each.name})
        # A text called wrong_answers has them all, in a form that we do not know.
        elif isinstance(each, _TEXT) and not re.search("s(?:_|$)|list|json", each.name):
            homes.append({"columns": [each.name]})
    if key and homes:
        yield Answers(6.25, keys={"options": {**homes[0], "key": key.name, "key_is": "apart"}})


def _in_a_list(fields: Sequence[Any]) -> Iterator[Answers]:
    for each in filter(holds_list, fields):
        if not _OPTION_LIST.fullmatch(each.name):
            continue
        options: dict[str, Any] = {"field": each.name}
        sample = f"{each.help_text} {each.get_default()}"
        parts = re.findall(r"""["'](\w\w+)["']\s*:""", sample)
        text = next(filter(_WORDING.fullmatch, parts), "")
        if key := _key_among(f for f in fields if f is not each):
            key_is, doubt = _key_is(key, [], "0")
            options |= {"key": key.name, "key_is": key_is} | ({"text": text} if text else {})
            is_lettered = key_is == "letter" or key_is[:2] == ["a", "b"]
            if isinstance(each.get_default(), dict) and is_lettered:
                options["labelled"] = True
            yield Answers(6, keys={"options": options}, doubt=doubt)
            continue
        correct = min(filter(says_right, parts), key=_is_vague, default="")
        options |= {"text": text or "text", "correct": correct or "is_correct"}
        options |= {"feedback": "feedback"} if "feedback" in parts else {}
        is_sure = text and not _is_vague(correct)
        doubt = "" if is_sure else "TODO: check these names against a stored option."
        yield Answers(3, keys={"options": options}, doubt=doubt)


def _key_among(fields: Iterator[Any]) -> Any:
    keys = [
        each
        for each in fields
        if KEY.fullmatch(each.name.lower()) and not isinstance(each, models.BooleanField)
    ]
    # A bare `correct` may count right answers, a `key` be a slug and a `solution` explain.
    ranks = ("(?:correct|right).", "ans", "correct|right", "key", "")
    return min(
        keys,
        key=lambda key: [bool(re.search(rank, key.name.lower())) for rank in ranks].index(True),
        default=None,
    )


def _key_is(key: Any, columns: Sequence[Any], first: str) -> tuple[Any, str]:
    """What the key's column holds, and the doubt where its definition does not settle that."""
    inner = getattr(key, "base_field", key)
    doubt = f'TODO: check "key_is" against a stored {key.name}: a wrong guess stores wrong keys.'
    if choices := {to_json(v): str(label) for v, label in inner.flatchoices if v not in ("", None)}:
        key_is, is_sure = _by_choices(choices, [column.name for column in columns])
        return key_is, "" if is_sure else doubt
    said = f"{key.name} {key.help_text} {key.verbose_name}".lower()
    least = _limit(inner, MinValueValidator)
    if re.search(r"(?:\b0|zero)[- ](?:based|indexed)|from (?:0|zero)|\b0 ?(?:-|to|,) ?\d", said):
        return "index", ""
    if least == 1 or re.search(r"(?:\b1|one)[- ]based|from (?:1|one)|\b1 ?(?:-|to|,) ?\d", said):
        return "number", ""
    default = key.default if isinstance(inner, _TEXT) and isinstance(key.default, str) else ""
    names = [column.name for column in columns]
    # A site compares its key as it is spelt: "B" is not "b", nor "option2" "Option 2".
    if default == "a" or re.search(r"\ba\W{0,2}(?:,|-|/| to)\W{0,2}[b-f]\b", str(key.help_text)):
        return list(ascii_lowercase[: len(columns) or 8]), ""
    if default == "A" or re.search(r"\ba\W{0,2}(?:,|-|/| to)\W{0,2}[b-f]\b", said):
        return "letter", ""
    if "letter" in said:
        return "letter", doubt
    if default == "1":
        return "number", ""
    if default == "0":
        # It may as well stand for "not set".
        return "index", doubt
    if names and fold_label(default) == fold_label(names[0]) and default.lower().endswith(first):
        start = default[: -len(first)]
        case = str.upper if default[-1].isupper() else str.lower
        spelt = [start + case(end) for end in next(s for s in _SUFFIXES if s[0] == first)]
        return "column" if spelt[: len(names)] == names else spelt[: len(names)], ""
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


def _by_choices(choices: dict[Any, str], columns: list[str]) -> tuple[Any, bool]:
    """Choices may come in any order, and with one more for "not set"."""
    kinds: dict[str, Any] = {"column": columns} if columns else {}
    kinds |= {"letter": ascii_lowercase, "index": _SUFFIXES[1], "number": _SUFFIXES[0]}
    by_label = {_place_name(label): value for value, label in choices.items()}
    by_value = {_place_name(value): value for value in choices}
    has_spare = bool(columns) and len(choices) != len(columns)
    for named in (by_label, by_value):
        for places in kinds.values():
            values = [named[p] for p in takewhile(named.__contains__, map(_place_name, places))]
            if len(values) >= max(len(columns), 2):
                stored = list(map(fold_label, values))
                starts = {k: list(map(fold_label, p[: len(stored)])) for k, p in kinds.items()}
                kind = next((k for k in kinds if starts[k] == stored), values)
                return kind, named != by_value or not has_spare
    return list(choices), len(choices) == len(columns)


def _place_name(label: Any) -> str:
    """The same for "Option B", "choice_b" and "b"."""
    return re.sub(f"^{OPTION}(?=.)", "", fold_label(label))


def _limit(key: Any, kind: type) -> Any:
    """As the site declares it, and not the range that the database gives every number."""
    return next((v.limit_value for v in key._validators if isinstance(v, kind)), None)  # type: ignore[attr-defined]
