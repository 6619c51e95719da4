import html
import re

from teachers_aid.errors import DriverError
from teachers_aid.testing import call, calls, say
from tests.hosts.school import models as school
from tests.web.support import script, titled, upload

COURSE = call("propose_course", title="Welding", ref="c")
MODULE = call("propose_module", title="Getting ready", course_id="$c", ref="m")


def roles(request):
    return [message.role for message in request[1:]]


def test_the_plan_grows_over_turns_and_is_applied_after_handing_in(api, model, one_call_a_request):
    script(COURSE, say("Here is a **course**."), MODULE, say("And a module."))
    first = api.post("start", kind="chat", brief="A course, please", files=upload())
    growing = api.get("run", first["id"])
    assert growing["status"] == "going"
    assert [item["title"] for item in api.get("review", growing["proposal"])["items"]] == [
        "Welding"
    ]
    api.post("conversation", first["conversation"], expect=409, brief="Hurry")
    api.post("submit", growing["proposal"], expect=409)
    api.finish(first)
    second = api.finish(api.post("conversation", first["conversation"], brief="Add a module"))
    assert "Tie back long hair" in model.requests[-1][1].content
    assert roles(model.requests[2]) == ["user", "assistant", "tool", "assistant", "user"]
    page = api.page("conversation", first["conversation"])
    assert "<strong>course</strong>" in page
    assert "handbook.md" in page
    assert second["proposal"] == growing["proposal"]
    api.apply(api.post("submit", second["proposal"]))
    assert school.Course.objects.get().modules.get().title == "Getting ready"


def test_after_handing_in_the_model_is_told_that_a_new_plan_begins(api, model):
    script(COURSE, say("Done."), call("propose_course", title="Painting", ref="c"), say("Done."))
    first = api.finish(api.post("start", kind="chat", brief="One"))
    api.post("submit", first["proposal"])
    second = api.finish(api.post("conversation", first["conversation"], brief="Two"))
    assert "new plan" in model.requests[2][-1].content
    assert [item["title"] for item in api.get("review", second["proposal"])["items"]] == [
        "Painting"
    ]
    assert "new plan" not in api.page("conversation", first["conversation"])


def test_a_providers_error_keeps_the_message_and_another_try_goes_on_from_it(api, model):
    script(COURSE, DriverError("Overloaded."), say("Done."))
    run = api.finish(api.post("start", kind="chat", brief="A course, please"))
    assert (run["brief"], run["notices"]) == (
        "A course, please",
        ["What the model had proposed is kept."],
    )
    assert run["error"] == "The model call failed: Overloaded."
    again = api.finish(api.post("start_run", run["id"]))
    assert (again["reply"], again["error"]) == ("Done.", "")
    assert roles(model.requests[-1]) == ["user", "assistant", "tool"]
    assert len(api.get("review", again["proposal"])["items"]) == 1


def test_a_new_message_after_a_stopped_turn_leaves_a_sound_history(api, model):
    script(say("Hello."))
    stopped = api.post("cancel", api.post("start", kind="chat", brief="One")["id"])
    api.finish(api.post("conversation", stopped["conversation"], brief="Two"))
    assert roles(model.requests[0]) == ["user", "assistant", "user"]
    api.post("start_run", stopped["id"], expect=409)


def test_what_no_database_stores_does_not_end_a_turn(api):
    script(call("catalog_search", entity="course", query="a\0", n=float("nan")), say("No\0ne."))
    assert api.finish(api.post("start", kind="chat", brief="Hi"))["reply"] == "None."


def test_an_item_from_a_chat_shows_its_passage_in_context(api):
    quote = "Gather beside the bicycle shed in the yard."
    lesson = call("propose_lesson", title="Fire", module_id="$m", body="Go out.", quote=quote)
    script(say("I have read it."), calls(COURSE, MODULE, lesson), say("Done."))
    first = api.finish(api.post("start", kind="chat", brief="Read this", files=upload()))
    run = api.finish(api.post("conversation", first["conversation"], brief="Now a course"))
    [source] = titled(api.get("review", run["proposal"]), "Fire")["sources"]
    assert "Stay outside until the warden" in source["html"]


def test_another_try_does_not_wait_for_the_call_that_was_stopped(api, model):
    run = api.post("start", kind="chat", brief="Hi")

    def stopped_meanwhile(messages, tools):
        api.post("cancel", run["id"])
        script(say("The second try."))
        assert api.finish(api.post("start_run", run["id"]))["reply"] == "The second try."
        return say("The first try.")

    model.respond = stopped_meanwhile
    assert api.finish(run)["reply"] == "The second try."


def test_a_turn_is_not_tried_again_once_its_plan_is_handed_in(api):
    script(COURSE, DriverError("Overloaded."))
    run = api.finish(api.post("start", kind="chat", brief="A course, please"))
    api.post("submit", run["proposal"])
    api.post("start_run", run["id"], expect=409)


def test_work_on_a_whole_course_leads_to_the_form_for_adapting_it(api, model, site):
    job = call("adapt_course", course_id=site.course.pk, instruction="In <b>Spanish.", copy=False)
    script(job, say("Start it when you like."))
    run = api.finish(api.post("start", kind="chat", brief="Translate it"))

    link = re.search(
        r'href="([^"]*kind=adapt[^"]*)"', api.page("conversation", run["conversation"])
    )
    chosen = api.client.get(html.unescape(link[1])).context["form"].initial

    assert (chosen["kind"], chosen["course"]) == ("adapt", str(site.course.pk))
    assert (chosen["brief"], bool(chosen["copy"])) == ("In <b>Spanish.", False)
