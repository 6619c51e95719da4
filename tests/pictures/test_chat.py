import json

from teachers_aid import Message, PlanApplier, TeachersAid
from teachers_aid.pictures.links import PICTURE_LINK
from teachers_aid.testing import ScriptedDriver, call, say
from tests.hosts.school import models as school
from tests.pictures.support import embedded, image, lesson_plan, sign_off
from tests.support import markdown


def talk(scope, *replies):
    driver = ScriptedDriver([*replies, say("Done.")])
    result = TeachersAid(scope, driver=driver).respond_to("Please.")
    return result, "\n".join(each.content for each in result.history)


def test_a_lesson_shows_a_picture_of_an_attached_file_and_none_that_was_made_up(scope, site, media):
    def respond(messages, tools):
        if len(messages) > 2:
            return say("Done.")
        made_up = f"![A](picture:{'0' * 32})\n\n![B](/media/b.png)\n\n[Picture: C]"
        body = f"Close it.\n\n{PICTURE_LINK.search(messages[1].content)[0]}\n\n{made_up}"
        return call("propose_lesson", module_id=site.module.pk, title="Valves", body=body)

    file = markdown(f"Close it.\n\n{embedded('red', 'The valve')}")
    aid = TeachersAid(scope, driver=ScriptedDriver(respond, reads=False))
    sign_off(scope, aid.respond_to(Message.user("A lesson.", [file])).plan)

    body = school.Lesson.objects.get(title="Valves").body
    assert (media.colours(body), len(body.split("\n\n"))) == (["red"], 2)


def test_a_change_that_loses_a_picture_gets_it_back_and_no_address_is_told(scope, site, media):
    id = PlanApplier(scope).apply(lesson_plan(site, image("red")))["l"]
    update = call("propose_update", entity="lesson", id=id, attributes={"body": "Look closely."})

    result, told = talk(scope, call("catalog_get", entity="lesson", id=id), update)
    sign_off(scope, result.plan)

    assert media.colours(school.Lesson.objects.get(pk=id).body) == ["red"]
    assert ("picture:" in told, "/media/" in told, "put back" in told) == (True, False, True)


def test_an_adapted_copy_shares_the_file_that_the_model_dropped(scope, site, media):
    PlanApplier(scope).apply(lesson_plan(site, image("red")))

    def respond(messages, tools):
        listed = (json.loads(line) for line in messages[1].content.split("\n") if line[:1] == "{")
        texts = [{"id": e["id"], "text": PICTURE_LINK.sub("", e["text"]) + "!"} for e in listed]
        return call("give_texts", texts=texts)

    aid = TeachersAid(scope, driver=ScriptedDriver(respond, reads=False))
    sign_off(scope, aid.adapt(site.course.pk, "Louder.", copy=True).plan)

    assert media.colours(school.Lesson.objects.get(title="Valves!").body) == ["red"]
    assert len(media.files) == 1
