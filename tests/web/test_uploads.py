"""Files are read by the run, once each, and a bad one leads back to the form."""

import pytest

from teachers_aid.errors import DriverError
from teachers_aid.models.workspace import Conversation, Run, Upload
from teachers_aid.reading import DocumentBuilder, extraction, pipeline
from teachers_aid.testing import ScriptedDriver, call, say
from tests.reading.samples import png
from tests.web.support import Model, items, script, upload, url

SHEET = "Question,Correct,Wrong 1,Wrong 2\nWhich door is the exit?,North,South,West\n"
BAD = (b"not a zip", "bad.docx")


@pytest.fixture
def reads(monkeypatch):
    """The name of each file, each time that a reader is given it."""
    names, isolated = [], pipeline.isolated

    def counting(function, file, *arguments):
        if function in (extraction.extract, extraction.extract_all):
            names.append(file.name)
        return isolated(function, file, *arguments)

    monkeypatch.setattr(pipeline, "isolated", counting)
    return names


def test_a_drafts_files_are_read_after_the_request_and_never_again(api, reads, one_call_a_request):
    run = api.post("start", kind="draft", files=[upload(), upload(SHEET, "quiz.csv")])
    assert (run["status"], run["is_reading"], reads) == ("going", True, [])
    assert api.finish(run)["status"] == "planned"
    api.page("outline", run["id"])
    api.post("outline", run["id"], action="down:l1")
    review = api.get("review", api.finish(api.post("start_run", run["id"]))["proposal"])

    assert "Which door is the exit?" in [item["title"] for item in items(review, "question")]
    assert reads == ["handbook.md", "quiz.csv"]


def test_a_chats_files_are_read_once_for_all_its_turns(api, reads, one_call_a_request):
    script(call("propose_course", title="Welding"), say("Done."), say("Hello."))
    first = api.post("start", kind="chat", files=[upload(), upload(SHEET, "quiz.csv")])
    assert reads == []
    api.finish(first)
    api.finish(api.post("conversation", first["conversation"], brief="Hello"))

    assert "Tie back long hair" in Model.requests[-1][1].content
    assert reads == ["handbook.md", "quiz.csv"]


def test_a_start_asked_for_while_it_reads_is_not_lost(api, reads, monkeypatch):
    run = api.post("start", kind="draft", files=upload())
    counting = pipeline.isolated

    def start_meanwhile(*arguments):
        api.post("start_run", run["id"])
        return counting(*arguments)

    monkeypatch.setattr(pipeline, "isolated", start_meanwhile)
    assert api.finish(run)["status"] == "done"


def test_a_bad_file_leads_back_to_the_form_with_its_choices(api, site):
    data = {"kind": "import", "test": site.test.pk, "brief": "My <brief>", "files": upload(*BAD)}
    response = api.client.post(url("start"), data, follow=True)

    form = response.context["form"]
    assert "bad.docx is damaged" in response.context["refusal"]
    assert (form["kind"].value(), form["test"].value()) == ("import", site.test.pk)
    assert f'<option value="{site.test.pk}" selected>' in response.text
    assert "My &lt;brief&gt;</textarea>" in response.text

    api.post("start", kind="draft", again=form["again"].value(), files=upload())
    assert [each.name for each in Upload.objects.all()] == ["handbook.md"]


def test_what_no_database_stores_in_a_name_or_a_type_is_dropped(api):
    file = upload(name="hand\0book.md")
    file.content_type = "text/mark\0down"
    assert api.finish(api.post("start", kind="draft", files=file))["status"] == "planned"
    assert Upload.objects.values_list("name", "mime_type").get() == ("handbook.md", "text/markdown")


def test_every_bad_file_is_named(api):
    files = [upload(*BAD), upload(), upload(b"%PDF-", "torn.pdf")]
    run = api.finish(api.post("start", kind="draft", files=files))
    assert (run["status"], run["is_refused"]) == ("failed", True)
    assert "bad.docx" in run["error"]
    assert "torn.pdf" in run["error"]


def test_a_file_of_the_wrong_kind_is_refused_on_the_form(api, review):
    api.apply(review)
    home = api.get("home")
    chosen = {"course": home["courses"][0]["id"], "test": home["tests"][0]["id"]}
    for kind, file, cause in (
        ("import", upload(), "handbook.md"),
        ("revise", upload(SHEET, "quiz.csv"), "quiz.csv is a sheet of questions"),
    ):
        run = api.finish(api.post("start", kind=kind, files=file, **chosen))
        assert cause in run["error"]
        assert run["url"] == f"{url('home')}?again={run['id']}"


def test_a_message_with_a_bad_file_goes_back_to_its_author_and_never_to_the_model(api):
    script(say("Hello."), say("Fine."))
    id = api.finish(api.post("start", kind="chat", brief="Hi"))["conversation"]
    api.finish(api.post("conversation", id, brief="Read this", files=upload(*BAD)))
    page = api.page("conversation", id)
    assert "bad.docx is damaged" in page
    assert "Read this</textarea>" in page

    api.finish(api.post("conversation", id, brief="Never mind"))
    assert [turn["brief"] for turn in api.get("conversation", id)["turns"]] == ["Hi", "Never mind"]
    assert "Read this" not in str(Model.requests)


def test_discarding_a_refused_first_message_leaves_no_empty_chat(api):
    api.post("discard", api.finish(api.post("start", kind="chat", files=upload(*BAD)))["id"])
    assert not Conversation.objects.exists()


def seeing():
    return ScriptedDriver([say("A photo.")], ["image/png"])


def test_a_photo_is_for_a_chat_whose_model_can_see_it(api, configure):
    def start(kind):
        return api.finish(api.post("start", kind=kind, files=upload(png(), "photo.png")))

    assert start("chat")["is_refused"]
    configure(DRIVER={"BACKEND": f"{__name__}.seeing"})
    assert start("draft")["is_refused"]
    assert start("chat")["reply"] == "A photo."


class Shouting:
    reads = 0

    def accepts(self, file):
        return file.extension == "shout"

    def extract(self, file):
        Shouting.reads += 1
        builder = DocumentBuilder(file.name)
        builder.heading("Rules", 1)
        builder.add(file.data.decode().upper())
        return builder.build()


def test_a_hosts_extractor_reads_once(api, configure):
    configure(UPLOADS={"EXTRACTORS": [f"{__name__}.Shouting"]})
    Shouting.reads = 0
    files = upload("Walk to the exit.", "rules.shout")
    run = api.post("start", kind="draft", files=files, lessons="verbatim", questions=0)
    review = api.get("review", api.finish(api.post("start_run", run["id"]))["proposal"])
    assert "WALK TO THE EXIT." in items(review, "lesson")[0]["body_html"]
    assert Shouting.reads == 1


def test_a_sheet_of_a_run_that_was_paused_before_sheets_were_stored_is_read_once(api, reads):
    run = api.finish(api.post("start", kind="draft", files=[upload(), upload(SHEET, "quiz.csv")]))
    Upload.objects.filter(name="quiz.csv").update(sheet=Upload.UNREAD)
    reads.clear()
    assert api.get("outline", run["id"])["sheets"][0]["questions"] == 1
    assert api.finish(api.post("start_run", run["id"]))["status"] == "done"
    assert reads == ["quiz.csv"]


def test_a_form_that_is_sent_twice_makes_one_run(api):
    script(DriverError("Overloaded."))
    for kind in ("draft", "chat"):
        runs = [api.post("start", kind=kind, files=upload(), form=kind) for _ in range(2)]
        assert runs[0]["id"] == runs[1]["id"]
    api.finish(runs[0])
    for _ in range(2):
        api.post("conversation", runs[0]["conversation"], brief="Again", form="third")
    assert Run.objects.count() == 3
