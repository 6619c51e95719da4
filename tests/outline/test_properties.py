"""What holds of any document, any edits by a teacher and any new version."""

import json
import random

import pytest

from teachers_aid.outline import Outline, compare, make_outline
from teachers_aid.reading.builder import DocumentBuilder
from tests.outline.documents import (
    assert_no_heading_is_lost,
    assert_sound,
    prose,
    sentence,
    touched,
)

pytestmark = pytest.mark.parametrize("seed", range(12))


def random_section(rng):
    heading = rng.choice(["Overview", "Rules", *(sentence(rng.random())[:13] for _ in range(4))])
    if rng.random() < 0.04:
        heading = prose(rng.random(), 200)
    sizes = rng.choice(
        [[], [60], [60, 60], [300], [300], [400, 700], [900] * 9, [9000], [60, 7000]]
    )
    return [rng.choice([1, 2, 2, 3, 3, 4]), heading, [prose(rng.random(), n) for n in sizes]]


def random_source(rng):
    source = [random_section(rng) for _ in range(rng.randint(1, 12))]
    source[-1][2].append(prose(rng.random()))
    if rng.random() < 0.3:
        source[0][:2] = 0, ""
    return source


def build(source, kind="text", name="handbook.md"):
    builder = DocumentBuilder(name, kind)
    for level, heading, texts in source:
        if heading:
            builder.heading(heading, 2 if kind == "slides" else level)
        for text in texts:
            builder.add(text)
    return builder.build()


def edit_as_a_teacher(outline, rng):
    for _ in range(rng.randint(0, 4)):
        lesson, other = rng.choice(outline.lessons), rng.choice(outline.lessons)
        module, target = outline.module_of(lesson.key), outline.module_of(other.key)
        match rng.randrange(7):
            case 0:
                outline.rename(lesson.key, sentence(rng.random()))
            case 1 if lesson is not other:
                outline.merge(lesson.key, other.key)
            case 2:
                outline.move(lesson.key, to=target.key, position=rng.randrange(3))
            case 3 if lesson is not other:
                outline.remove(lesson.key)
            case 4:
                outline.move(module.key, position=rng.randrange(3))
            case 5 if module is not target:
                outline.merge(module.key, target.key)
            case 6 if module is not target:
                outline.remove(module.key)
    return outline


def edit_as_an_author(source, rng):
    source = [[level, heading, list(texts)] for level, heading, texts in source]
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(source))
        match rng.randrange(7):
            case 0:
                source.insert(at, random_section(rng))
            case 1 if len(source) > 1:
                del source[at]
            case 2:
                source.insert(rng.randrange(len(source)), source.pop(at))
            case 3:
                source[at][:2] = random_section(rng)[:2]
            case 4:
                source[at][2].insert(0, prose(rng.random(), rng.choice([60, 500, 8000])))
            case 5:
                source[at][2] = source[at][2][1:]
            case 6:
                source[at][2] = random_section(rng)[2]
    return source


def test_every_passage_and_heading_has_its_place_in_lessons_of_bounded_size(seed):
    rng = random.Random(seed)
    outline = make_outline([build(random_source(rng), rng.choice(["text", "text", "slides"]))])

    assert_sound(outline)
    assert_no_heading_is_lost(outline)
    assert max(len(outline.body(lesson)) for lesson in outline.lessons) <= 6400
    assert max(len(item.title) for item in (*outline.modules, *outline.lessons)) <= 112


def test_several_files_lose_nothing(seed):
    rng = random.Random(seed)
    source = random_source(rng)
    slides = build(rng.sample(source + random_source(rng), 2), "slides")
    outline = make_outline([slides, build(source), build(random_source(rng))])

    assert_sound(outline)
    assert_no_heading_is_lost(outline)


def test_an_edited_outline_survives_json_and_is_unchanged_by_its_own_source(seed):
    rng = random.Random(seed)
    document = build(random_source(rng))
    outline = edit_as_a_teacher(make_outline([document]), rng)
    stored = Outline.from_dict(json.loads(json.dumps(outline.to_dict())), [document])

    revision = compare(stored, document, document.name)

    assert_sound(stored)
    assert stored == outline
    assert revision.is_empty
    assert [revision.outline.body(lesson) for lesson in revision.outline.lessons] == [
        outline.body(lesson) for lesson in outline.lessons
    ]


def test_one_changed_sentence_touches_one_lesson_and_one_passage(seed):
    rng = random.Random(seed)
    source = random_source(rng)
    outline = edit_as_a_teacher(make_outline([build(source)]), rng)
    for lesson in outline.left_out:
        outline.restore(lesson.key)
    lesson = rng.choice([lesson for lesson in outline.lessons if outline.passages(lesson)])
    _, passage = rng.choice(outline.passages(lesson))
    found = passage.text.rstrip(".").split(". ")
    old = rng.choice([found[0], found[-1], rng.choice(found)])
    edited = [[*head, [t.replace(old, "It is new") for t in texts]] for *head, texts in source]

    revision = compare(outline, build(edited), "handbook.md")

    assert touched(revision) == {lesson.key: "changed"}
    for each in outline.lessons:
        for _, cited in outline.passages(each):
            followed = revision.follow(each.key, cited.text[:56])
            assert followed is None if cited == passage else followed[0] == each.key


def test_version_after_version_keeps_the_outline_sound_and_the_teachers_choices(seed):
    rng = random.Random(seed)
    source, kind = random_source(rng), rng.choice(["text", "text", "slides"])
    others = [build(source[:3], "text", "other.md")] if rng.random() < 0.3 else []
    outline = edit_as_a_teacher(make_outline([build(source, kind), *others]), rng)
    seen = {lesson.key for lesson in outline.all_lessons}
    for _ in range(3):
        source = edit_as_an_author(source, rng)
        before = outline.to_dict()

        revision = compare(outline, build(source, kind), "handbook.md")

        revised = revision.outline
        assert outline.to_dict() == before
        assert_sound(revised)
        assert {x.key for x in outline.left_out}.isdisjoint(x.key for x in revised.lessons)
        for change in revision.changes:
            assert (change.status == "added") == (change.key not in seen)
            if change.status == "same":
                was, now = outline.lesson(change.key), revised.lesson(change.key)
                assert outline.body(was).replace("#", "") == revised.body(now).replace("#", "")
                assert now.title == was.title or not was.fixed_title
        assert compare(revised, build(source, kind), "handbook.md").is_empty
        seen |= {lesson.key for lesson in revised.all_lessons}
        outline = revised
