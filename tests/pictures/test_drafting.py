import json

import pytest

from teachers_aid import Proposals, TeachersAid
from teachers_aid.pictures.links import exchanged
from teachers_aid.proposals.review import Review
from teachers_aid.testing import ScriptedDriver, call
from tests.hosts.school import models as school
from tests.pictures.support import embedded, sign_off
from tests.second_reader import model, shout
from tests.support import markdown, section_text

RULES = "Close the valve before any repair, and tell the duty engineer that you have done so. " * 4
PUMPS = "Prime the pump with clean water, and write the time in the log beside the door. " * 4


def handbook(valve="red", pump="blue", rules=RULES):
    valve, pump = (colour and embedded(colour, "A part") for colour in (valve, pump))
    parts = ["# Plant", "## Valves", rules, valve, "Figure 1: The valve", "## Pumps", PUMPS, pump]
    return markdown("\n\n".join(filter(None, [*parts, "![Lost](missing.png)", "Stand back."])))


def forgetful(messages, tools):
    assert not any(sign in messages[1].content for sign in ("base64", "/media/"))
    words = exchanged(section_text(messages), lambda picture: "")
    return call("propose_lesson", body=f"In short:\n\n{words}\n\n![Chart](/media/chart.png)")


DRIVER = ScriptedDriver(forgetful, reads=False)


@pytest.fixture
def aid(scope):
    return TeachersAid(scope, driver=DRIVER)


@pytest.fixture
def draft(aid, scope):
    def draft(lessons="verbatim"):
        result = aid.draft([handbook()], lessons=lessons, questions=0, design=False)
        sign_off(scope, result.plan)
        return result

    return draft


@pytest.fixture
def revise(aid):
    return lambda file: aid.revise(file, school.Course.objects.get().pk)


def bodies():
    return [lesson.body for lesson in school.Lesson.objects.order_by("pk")]


each_kind = pytest.mark.parametrize(
    ("lessons", "markup"),
    [
        ("verbatim", "markdown"),
        ("verbatim", "html"),
        ("rewritten", "markdown"),
        ("rewritten", "html"),
    ],
)


@each_kind
def test_learners_get_the_pictures_and_no_placeholder(draft, media, configure, lessons, markup):
    configure(lesson={"markup": {"body": markup}})

    result = draft(lessons)

    assert list(map(media.colours, bodies())) == [["red"], ["blue"]]
    assert bodies()[0].index("A part") < bodies()[0].index("Figure 1")
    assert "Picture" not in bodies()[1]
    assert [picture.description for picture in result.coverage.pictures] == ["Lost"]
    assert [f.code for op in result.plan.operations for f in op.flags] == ["picture_left_behind"]
    assert json.dumps(result.plan.to_dict()).count("iVBOR") == 2


@pytest.mark.parametrize("cause", ["MEDIA_ROOT", "would expire", "plain text"])
def test_a_site_that_cannot_show_them_gets_a_notice_and_no_link(
    draft, revise, media, settings, configure, cause
):
    if cause == "MEDIA_ROOT":
        settings.MEDIA_ROOT = ""
    elif cause == "plain text":
        configure(lesson={"markup": {"body": "text"}})
    else:
        settings.STORAGES = settings.STORAGES | {
            "s3": {"BACKEND": "tests.pictures.support.Signing"}
        }
        configure(PICTURE_STORAGE="s3")

    result = draft()

    assert [notice for notice in result.notices if "2 pictures" in notice and cause in notice]
    assert not any(sign in "".join(bodies()).lower() for sign in ("picture", "](", "a part"))
    assert (len(result.coverage.pictures), media.files) == (3, [])
    assert revise(handbook("green")).plan.operations == []


def test_a_lesson_that_is_only_a_picture_is_not_refused_where_that_cannot_be_shown(aid):
    file = markdown(f"# Plant\n\n{embedded('red', 'The plant')}")

    result = aid.draft([file], lessons="verbatim", questions=0, design=False)

    assert [op.attributes["body"] for op in result.plan.operations if op.entity == "lesson"] == [
        "Plant"
    ]


def test_a_site_that_wants_no_pictures_gets_placeholders(draft, media, configure):
    configure(PICTURE_STORAGE=None)

    draft()

    assert "[Picture: A part]\n\n[Picture: Lost]" in bodies()[1]


@each_kind
def test_a_revision_changes_the_picture_that_changed_and_nothing_else(
    draft, revise, scope, media, configure, lessons, markup
):
    configure(lesson={"markup": {"body": markup}})
    draft(lessons)
    words = [exchanged(body, lambda picture: "") for body in bodies()]
    assert revise(handbook()).plan.operations == []

    result = revise(handbook("green"))
    sign_off(scope, result.plan)

    assert (len(result.plan.operations), result.usage.calls) == (1, 0)
    assert list(map(media.colours, bodies())) == [["green"], ["blue"]]
    assert [exchanged(body, lambda picture: "") for body in bodies()] == words
    assert revise(handbook("green")).plan.operations == []


@pytest.mark.parametrize("lessons", ["verbatim", "rewritten"])
def test_pictures_come_and_go_with_or_without_a_change_of_words(
    draft, revise, scope, media, lessons
):
    draft(lessons)

    sign_off(scope, revise(handbook(None, "green", RULES + "Wear gloves.")).plan)
    assert list(map(media.colours, bodies())) == [[], ["green"]]

    sign_off(scope, revise(handbook("blue", None, RULES + "Wear gloves.")).plan)
    assert list(map(media.colours, bodies())) == [["blue"], []]


def test_a_persons_words_stay_and_a_dropped_change_is_proposed_again(draft, revise, scope, media):
    draft()
    school.Lesson.objects.filter(title="Valves").update(body=f"Ask Ada.\n\n{bodies()[0]}")
    proposal = Proposals(scope).create(revise(handbook("green", "red")).plan)
    Review(scope, proposal.pk).drop(proposal.plan.operations[0].key, proposal.version)
    sign_off(scope, Proposals(scope).find(proposal.pk))
    assert list(map(media.colours, bodies())) == [["red"], ["red"]]

    sign_off(scope, revise(handbook("green", "red")).plan)

    assert (bodies()[0][:8], media.colours(bodies()[0])) == ("Ask Ada.", ["green"])


def test_a_rewrite_in_review_keeps_the_picture(aid, scope, media):
    plan = aid.draft([handbook()], lessons="verbatim", questions=0, design=False).plan
    proposal = Proposals(scope).create(plan)
    key = next(each.key for each in plan.operations if each.entity == "lesson")

    Review(scope, proposal.pk).rewrite(key, "Shorter.", DRIVER)
    sign_off(scope, Proposals(scope).find(proposal.pk))

    assert (bodies()[0][:8], media.colours(bodies()[0])) == ("In short", ["red"])


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_a_copy_shows_the_same_files_and_follows_a_changed_picture(
    media, configure, scope, aid, draft, markup
):
    configure(lesson={"markup": {"body": markup}})
    draft()
    adapter = TeachersAid(scope, ScriptedDriver(model(shout)))

    sign_off(scope, adapter.adapt(school.Course.objects.get().pk, "Louder.", copy=True).plan)
    assert len(media.files) == 2
    sign_off(scope, aid.revise(handbook(valve="green"), school.Course.objects.latest("pk").pk).plan)

    shown = [media.colours(each.body) for each in school.Lesson.objects.order_by("pk")]
    assert shown == [["red"], ["blue"], ["green"], ["blue"]]
