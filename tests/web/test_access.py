import pytest
from django.test import Client

from teachers_aid.errors import DriverError
from teachers_aid.models.workspace import Run
from teachers_aid.tasks import advance_run
from teachers_aid.testing import say
from teachers_aid.web import urls
from tests.web.support import Api, script, upload, url

ROUTES = {each.name: "<int:id>" in str(each.pattern) for each in urls.urlpatterns}
WITH_ID = [name for name, has_id in ROUTES.items() if has_id]
JSON = {"Accept": "application/json"}


def tenant_of(request):
    return request.headers.get("School", "north")


def visit(client, name, id, **data):
    """With whichever method the view takes."""
    address = url(name, id if ROUTES[name] else None)
    response = client.get(address, data, headers=JSON)
    return client.post(address, data, headers=JSON) if response.status_code == 405 else response


@pytest.mark.parametrize("name", ROUTES)
def test_every_view_needs_a_login_and_a_permission(name, make_user, client):
    page = client.get(url(name, 1 if ROUTES[name] else None))
    assert page.status_code == 302
    assert page.url.startswith("/accounts/login/")
    assert visit(client, name, 1).status_code == 401
    assert visit(Api(make_user("pupil", "school.*")).client, name, 1).status_code == 403


def test_every_post_needs_a_csrf_token_even_without_the_middleware(teacher, settings):
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if "csrf" not in each]
    client = Client(enforce_csrf_checks=True)
    client.force_login(teacher)
    for name, has_id in ROUTES.items():
        assert client.post(url(name, 1 if has_id else None)).status_code == 403, name


def test_a_front_end_gets_its_csrf_cookie_from_the_first_json_answer(teacher):
    client = Client(enforce_csrf_checks=True)
    client.force_login(teacher)
    token = client.get(url("home"), headers=JSON).cookies["csrftoken"].value
    data = {"kind": "draft", "files": upload()}
    assert client.post(url("start"), data, headers=JSON | {"X-CSRFToken": token}).status_code == 200


@pytest.mark.parametrize("stranger", ["another author", "an approver of another tenant"])
def test_what_belongs_to_another_scope_is_not_found(stranger, api, make_user, configure):
    configure(TENANT_FROM_REQUEST=f"{__name__}.tenant_of")
    review = api.draft()
    script(say("Hello."))
    chat = api.finish(api.post("start", kind="chat", brief="Hi", files=upload()))
    if stranger == "another author":
        other = Api(make_user("eve", "school.*", "teachers_aid.add_proposal"))
    else:
        other = Api(make_user("eve", "school.*", "teachers_aid.*"), School="south")
    data = {"item": "op1", "version": 1, "digest": review["digest"], "note": "x"}
    for name in WITH_ID:
        pattern = str(next(each.pattern for each in urls.urlpatterns if each.name == name))
        id = {"p": review["id"], "r": chat["id"], "c": chat["conversation"]}[pattern[0]]
        needs_approver = name in ("approve", "apply") and stranger == "another author"
        assert visit(other.client, name, id, **data).status_code == (403 if needs_approver else 404)
    assert other.get("proposals")["proposals"] == other.get("conversations")["conversations"] == []


def test_an_approver_reviews_but_neither_authors_nor_reads_chats(api, review, approver, make_user):
    script(say("Hello."))
    chat = api.post("start", kind="chat", brief="Hi")
    assert approver.client.get(url("home")).url == url("proposals")
    approver.post("start", expect=403, kind="chat", brief="Hi")
    Api(make_user("head", "teachers_aid.*")).get("conversation", chat["conversation"], expect=404)
    assert "Tie back long hair" in approver.page("review", review["id"])
    assert approver.apply(review)["approved_by"] == "ada"


def test_an_author_cannot_approve_their_own_work(make_user):
    author = Api(make_user("bo", "school.*", "teachers_aid.add_proposal"))
    review = author.draft()
    assert author.decide("drop", review, review["items"][-1]["key"])["counts"]["dropped"] == 1
    author.apply(review, expect=403)


def test_approving_needs_the_sites_own_permissions(review, make_user):
    head = Api(make_user("head", "teachers_aid.approve_proposal"))
    assert "school.add_course" in head.page("approve", review["id"])
    assert "school.add_course" in head.apply(review, expect=403)["error"]


def test_pages_carry_a_strict_policy_that_admits_the_static_host(api, settings):
    policy = api.client.get(url("home"))["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe" not in policy
    settings.STATIC_URL = "https://cdn.example.org/static/"
    assert (
        "script-src 'self' cdn.example.org;"
        in api.client.get(url("home"))["Content-Security-Policy"]
    )


def test_a_drivers_own_error_and_the_settings_stay_out_of_answers(api, configure):
    script(RuntimeError("key sk-secret was refused"))
    run = api.finish(api.post("start", kind="chat", brief="Hi"))
    assert run["status"] == "failed"
    assert "sk-secret" not in api.page("conversation", run["conversation"])
    configure(DRIVER={"BACKEND": "sk-secret.Driver"})
    run = api.finish(api.post("start", kind="chat", brief="Hi"))
    assert "not fully set up" in run["error"]
    assert "sk-secret" not in run["error"]


def test_a_run_stops_once_its_author_has_lost_the_permission(api, teacher):
    script(DriverError("It must not be called."))
    run = Run.objects.get(pk=api.post("start", kind="chat", brief="Hi")["id"])
    teacher.user_permissions.clear()
    advance_run.call(run.pk, run.author_scope)
    run.refresh_from_db()
    assert (run.status, run.error) == ("failed", "You no longer have the permission to do this.")
