import pytest
from django.contrib import admin
from django.urls import path, reverse

import teachers_aid.admin.delegation  # noqa: F401
from teachers_aid import Scope
from teachers_aid.models.delegation import Delegation
from teachers_aid.testing import call
from tests.delegation.support import READ_ANSWERS, take_turn
from tests.hosts.branches.models import Branch

urlpatterns = [path("admin/", admin.site.urls)]
pytestmark = pytest.mark.urls(__name__)


def url(view, *delegation):
    return reverse(f"admin:teachers_aid_delegation_{view}", args=[row.pk for row in delegation])


def north_branch(request):
    return Branch.objects.get(name="north")


def test_the_page_shows_the_taint_the_calls_and_the_draft_as_text(client, teacher, acting, answer):
    replies = READ_ANSWERS, call("propose_module"), call("propose_course", title="Nuts & <bolts")
    turn = take_turn(acting, *replies, session="<script>chat</script>")
    client.force_login(teacher)

    page = client.get(url("change", turn.delegation)).text

    assert "Run data" in page
    assert "<li>run_data_list</li><li>propose_module (refused)</li>" in page
    assert "<li>Create course “Nuts &amp; &lt;bolts”</li>" in page
    assert "<script>chat" not in page
    assert "Waits for approval" in client.get(url("changelist")).text


def test_not_even_a_superuser_can_add_change_or_delete_one(admin_client, acting):
    row = take_turn(acting).delegation

    for address in (url("add"), url("change", row), url("delete", row)):
        assert admin_client.post(address, {"post": "yes"}).status_code == 403
    assert Delegation.objects.count() == 1


def test_a_person_sees_only_their_own_in_their_tenant(client, branches, configure, make_user):
    north, south = branches
    configure(TENANT_FROM_REQUEST=f"{__name__}.north_branch")
    colleague = Scope.acting_for(make_user("ada", "teachers_aid.add_proposal"), north.scope.tenant)
    own, *others = (take_turn(scope).delegation for scope in (north.scope, south.scope, colleague))
    client.force_login(north.scope.user)

    assert list(client.get(url("changelist")).context["cl"].result_list) == [own]
    assert [client.get(url("change", row)).status_code for row in others] == [302, 302]
