"""Suggests a TEACHERS_AID block for a site's models. It reads no row."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import permutations
from typing import Any

from django.apps import apps
from django.db import models

from teachers_aid.catalog import conventions
from teachers_aid.catalog.build import build_catalog, generic_link
from teachers_aid.catalog.entities import EntityCatalog
from teachers_aid.catalog.entity import HIERARCHY, Entity
from teachers_aid.catalog.inspect import traits
from teachers_aid.catalog.inspect.answers import Answers, option_rows
from teachers_aid.catalog.inspect.printing import Suggestion, as_python, lines
from teachers_aid.catalog.inspect.readings import best_reading
from teachers_aid.catalog.inspect.storage import suggest_hooks
from teachers_aid.catalog.key_names import KEY, WRONG, is_about_answers, says_right
from teachers_aid.catalog.scoping import owner_lookup, reaches
from teachers_aid.conf import Config, QuestionType, Role, suggest
from teachers_aid.errors import TeachersAidError
from teachers_aid.plan import to_json

_ORDER = (*HIERARCHY[:3], "content", *HIERARCHY[3:])
_NEEDED_ROLES: dict[str, tuple[Role, ...]] = {
    "lesson": ("body", "title"),
    "question": ("prompt",),
    "question_option": ("text",),
    "content": (),
}
_WORTH = re.compile(r"(?:^|_)(?:marks?|points?|score|weight)$")
# Such as tf_answer, and not allow_multiple_answer or correct_marks.
_OTHER_KEY = re.compile(
    r"(?!.*(?:show|allow|multi|single|has_|user|selected|mark|point|score|count|feedback))"
    rf"(?:{WRONG}|correct|\w+_answer$)"
)
# In this order: where "multiple answers" is taken, "multiple" is left for a single choice.
_TYPE_WORDS: dict[QuestionType, str] = {
    "true_false": r"true|\btf\b|bool|yes",
    "multiple_select": (
        r"^(?!.*(?:single|\bone\b))"
        r".*(?:select|checkbox|multi\w*.(answer|response)|\bm[sra]q?\b|\bmulti\b|many)"
    ),
    "multiple_choice": r"single|radio|\bone\b|\b[ms]cq?\b|choice",
    "short_answer": r"short|text|fill|\bsa\b",
}
_NOT_SERVED = (
    "TODO: no field of {} is known to say which option is right. If one does, add that model as "
    '"question_option", with "roles" and "key_values". A key that is kept elsewhere, such as a '
    "foreign key from the question to its option, is not served: such a site gets no questions."
)


def suggest_settings(app_labels: Iterable[str], check: Callable[[Config], Iterable[Any]]) -> str:
    """Python to paste into the settings, with a comment wherever a person must decide.

    `check` gives the system checks' findings for a suggestion.
    """
    candidates = _models_of(app_labels)
    reading = best_reading(candidates)
    found = reading.models
    if not found.keys() & {"course", "module", "test"}:
        raise TeachersAidError(
            "No model there looks like a course or a quiz. Name every app that has a part of "
            "your courses, or write TEACHERS_AID['ENTITIES'] by hand."
        )
    entities = {name: _first_guess(found[name]) for name in _ORDER if name in found}
    if reading.answers:
        _state_answers(reading.answers, entities.get("question_option") or entities["question"])
    rows = option_rows(found["question"], candidates) if "question" in found else []
    if rows and not reading.answers:
        entities["question"].note("model", _NOT_SERVED.format(rows[0]._meta.label))
    entities |= _lookups(entities, candidates, rows)
    relations = _relations(found)
    catalog, _ = build_catalog(_config(entities, relations))
    for entity in catalog:
        _guess_roles(entity, entities[entity.name])
        _settle_scope(entity, entities[entity.name], catalog)
    catalog, _ = build_catalog(_config(entities, relations))
    for entity in catalog:
        if not entity.config.shared and entity.name != "curriculum":
            _guess_values(entity, entities[entity.name], has_answers=bool(reading.answers))
    config = _config(entities, relations)
    catalog, _ = build_catalog(config)
    left = [f"TODO: {each.message} {each.hint}" for each in check(config)]
    question = catalog.entities.get("question")
    if question and reading.answers:
        _note_other_keys(question, entities["question"])
        if "type" not in question.roles and _could_hold_several_keys(question):
            how = 'give "question" "several_keys": True'
            left.append(f"If your pages can show several right answers, {how}.")
    used = {parent for each in entities.values() for parent in each.model.__mro__}
    used.update(catalog.link_tables)
    if unused := [model._meta.label for model in candidates if model not in used]:
        left.append(f"Left out, so never read or changed: {', '.join(unused)}.")
    return "\n".join(lines(entities, relations, left)) + "\n"


def _models_of(app_labels: Iterable[str]) -> list[Any]:
    installed = {name: app for app in apps.get_app_configs() for name in (app.name, app.label)}
    found = []
    for label in app_labels:
        if label not in installed:
            known = [app.label for app in apps.get_app_configs() if app.models]
            raise TeachersAidError(f"There is no installed app {label!r}. {suggest(label, known)}")
        found += [model for model in installed[label].get_models() if not model._meta.proxy]
    return list(dict.fromkeys(found))


def _first_guess(model: Any) -> Suggestion:
    guess = Suggestion(model)
    # Wagtail's other flags and dates only follow `live`.
    if has_live := hasattr(model, "has_unpublished_changes"):
        guess.keys["draft"] = {"live": False}
    for flag in (
        () if has_live else filter(conventions.is_publish_like, model._meta.concrete_fields)
    ):
        if flag.name == "is_published":
            continue
        if hidden := conventions.hidden_value(flag):
            guess.put("draft", flag.name, to_json(hidden[0]))
            guess.notes["draft"] = ["Check that this hides a row from learners."]
    if owner := traits.owner_of(model):
        guess.keys["owner"] = owner
    if tenant := traits.tenant_of(model):
        guess.keys["tenant"] = tenant
    suggest_hooks(guess)
    return guess


def _state_answers(answers: Answers, guess: Suggestion) -> None:
    guess.keys |= answers.keys
    if answers.doubt:
        guess.note(next(iter(answers.keys)), answers.doubt)
    if guess.keys.get("roles", {}).get("is_correct") in conventions.USUAL_FLAGS:
        is_flag = guess.model._meta.get_field(guess.keys["roles"]["is_correct"])
        if isinstance(is_flag, models.BooleanField):
            del guess.keys["roles"]


def _note_other_keys(question: Entity, guess: Suggestion) -> None:
    """A site may mark by a column that it does not require, and that we would leave empty."""
    known = {*question.roles.values(), *(question.options.columns if question.options else ())}
    for column, field in question.columns.items():
        name = field.name.lower()
        is_key = says_right(name) is not None or KEY.fullmatch(name) or _OTHER_KEY.match(name)
        if is_key and column not in (*known, *conventions.left_to_fill(question)):
            guess.note("model", f"TODO: nothing fills {field.name}. Check that no marking uses it.")


def _could_hold_several_keys(question: Entity) -> bool:
    return question.options is None or question.options.can_hold("multiple_select")


def _lookups(
    entities: dict[str, Suggestion], candidates: Sequence[Any], options: Sequence[Any]
) -> dict[str, Suggestion]:
    """The tables that the entities refer to, such as subjects."""
    lookups: dict[str, Suggestion] = {}
    for each in entities.values():
        generic = generic_link(each.model)
        for key in traits.keys(each.model):
            target = key.related_model
            if (
                any(issubclass(known.model, target) for known in (entities | lookups).values())
                or (generic and key.attname == generic.type_column)
                or key.name == each.keys.get("tenant")
                or (key.null and target not in candidates)
                or target in options
                or (each is entities.get("question") and KEY.fullmatch(key.name.lower()))
                or owner_lookup(key)
                or conventions.is_publish_like(key)
                or traits.is_record(target)
            ):
                continue
            name = "_".join(traits.words(target))
            name = f"{name}_list" if name in _ORDER or name in lookups else name
            lookups[name] = Suggestion(target, {"shared": True})
            if tenant := traits.tenant_of(target):
                lookups[name].keys["tenant"] = tenant
    return lookups


def _relations(found: dict[str, Any]) -> dict[str, list[str]]:
    relations: dict[str, list[str]] = {}
    for (name, model), (_, other) in permutations(found.items(), 2):
        link = traits.many_to_many(model, other)
        if link in model._meta.many_to_many:
            relations.setdefault(name, []).append(link.name)
    return relations


def _guess_roles(entity: Entity, guess: Suggestion) -> None:
    """Where no field has a usual name, the first one of the right kind."""
    roles: dict[Role, str] = {}
    for role in () if entity.config.shared else _NEEDED_ROLES.get(entity.name, ("title",)):
        kinds = {"body": models.TextField, "title": models.CharField}
        kind: Any = kinds.get(role, models.CharField | models.TextField)
        taken = {*entity.roles.values(), *roles.values(), *entity.slugs}
        taken.update(entity.options.columns if entity.options else ())
        fitting = (
            column
            for column, each in entity.fields.items()
            if isinstance(each, kind) and not (column in taken or each.choices)
        )
        if role not in entity.roles and (column := next(fitting, None)):
            roles[role] = column
    if roles:
        guess.keys["roles"] = roles | guess.keys.get("roles", {})
        guess.note("roles", "Guessed from the kinds of the fields.")


def _settle_scope(entity: Entity, guess: Suggestion, catalog: EntityCatalog) -> None:
    if entity.owner and entity.name != "lesson" and not entity.containers:
        guess.note("owner", 'Each person sees only their own. A "queryset" admits colleagues.')
    for kind in ("owner", "tenant"):
        limited = any(getattr(other, kind) for other in catalog)
        if limited and entity.name == "curriculum" and not reaches(entity, kind):
            guess.keys["shared"] = True
            guess.note("shared", f'It has no {kind}. To let it change, give it a "queryset".')
    if entity.name == "course" and not (entity.draft or entity.containers):
        guess.note("model", "Nothing hides a new course, so applying a draft needs allow_live.")


def _guess_values(entity: Entity, guess: Suggestion, *, has_answers: bool) -> None:
    for column in conventions.left_to_fill(entity):
        field = entity.columns[column]
        choices = [to_json(value) for value, _ in field.flatchoices]
        if _may_be_an_answer(entity, column, has_answers):
            continue
        if choices:
            guess.put("defaults", column, choices[0])
            guess.note("defaults", f"Choose {column}: {', '.join(map(as_python, choices))}.")
        elif entity.name == "question" and _WORTH.search(column) and not field.is_relation:
            guess.put("defaults", column, 1)
            guess.note("defaults", "What each question is worth.")
    if "type" in entity.roles and (types := question_types(entity.columns[entity.roles["type"]])):
        guess.keys["question_types"] = types
        guess.note("question_types", "Guessed from the labels of the choices.")
    for role, column in entity.roles.items():
        is_html = re.search(
            "html|richtext", f"{column} {type(entity.columns[column]).__name__}".lower()
        )
        if is_html and role != "order":
            guess.put("markup", column, "html")
        elif role == "body" and column not in entity.markup:
            how = f'"markup": {{"{column}": "markdown"}}, or "html"'
            guess.note("", f"Say how pages show it: {how}.")


def _may_be_an_answer(entity: Entity, column: str, has_answers: bool) -> bool:
    """One value for all would be a wrong key, or a wrong option, in most questions."""
    if entity.name != "question":
        return entity.name == "question_option"
    return is_about_answers(column) or not (has_answers or _WORTH.search(column))


def question_types(field: Any) -> dict[QuestionType, Any]:
    choices = dict(field.flatchoices)
    types = {}
    for kind, pattern in _TYPE_WORDS.items():
        texts = {value: f"{value} {label}".lower() for value, label in choices.items()}
        fitting = [value for value, text in texts.items() if re.search(pattern, text)]
        if kind in choices or fitting:
            value = kind if kind in choices else fitting[0]
            types[kind] = to_json(value)
            del choices[value]
    if "multiple_choice" in types:
        # To a site without a type for it, true or false is a choice of two.
        types.setdefault("true_false", types["multiple_choice"])
    return {} if all(kind == value for kind, value in types.items()) else types


def _config(entities: dict[str, Suggestion], relations: dict[str, list[str]]) -> Config:
    stated = {name: {"model": e.model._meta.label, **e.keys} for name, e in entities.items()}
    return Config.model_validate({"ENTITIES": stated, "RELATIONS": relations})
