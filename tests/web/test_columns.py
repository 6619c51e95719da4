import pytest

from tests.web.support import titled, upload, url

SHEET = "Kysymys,Aihe,A,B,Oikea\nWhich door is the <b>exit</b>?,Fire,North,South,B\n"
PROMPT = "Which door is the <b>exit</b>?"
USES = {"A": "prompt", "C": "options", "D": "options", "E": "key"}


def begin(api, kind, text=SHEET, **data):
    return api.finish(api.post("start", kind=kind, files=upload(text, "quiz.csv"), **data))


@pytest.mark.parametrize("kind", ["import", "draft", "chat"])
def test_unknown_columns_lead_to_a_preview_and_no_model_sees_the_sheet(api, site, model, kind):
    run = begin(api, kind, test=site.test.pk)
    assert (run["needs_columns"], run["url"]) == (True, url("columns", run["id"]))

    page = api.page("columns", run["id"])
    assert "Which door is the &lt;b&gt;exit" in page
    assert '<option value="key" selected>' in page
    assert api.get("columns", run["id"])["questions"][0]["correct"] == ["South"]
    assert model.requests == []


def test_confirmed_columns_are_imported(api, site):
    run = begin(api, "import", test=site.test.pk)
    other = api.post("columns", run["id"], action="preview", A="prompt", B="key")
    assert other["questions"][0]["correct"] == ["Fire"]
    assert "one column" in api.post("columns", run["id"], expect=400, E="key")["error"]

    run = api.finish(api.post("columns", run["id"], **USES))

    assert titled(api.get("review", run["proposal"]), PROMPT)
    assert api.post("columns", run["id"], **USES)["url"] == run["url"]


def test_an_ambiguous_key_is_settled_on_the_same_page(api, site):
    run = begin(api, "import", "Question,,A,B,Answer\nExits?,,2,1,1\n", test=site.test.pk)
    assert api.finish(api.post("columns", run["id"], **USES))["needs_columns"]

    run = api.finish(api.post("columns", run["id"], key_style="text", **USES))

    assert run["status"] == "done"


def test_a_table_that_holds_no_questions_can_be_taught_from(api):
    run = begin(api, "draft")

    run = api.finish(api.post("columns", run["id"], action="text"))

    assert (run["status"], run["needs_columns"]) == ("planned", False)
    assert api.get("outline", run["id"])["modules"][0]["lessons"]
