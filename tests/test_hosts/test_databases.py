"""What databases do differently by default must not show."""

import pytest
from django.apps import apps
from django.db import models

from teachers_aid import ChangeOperation, Proposals, Scope
from teachers_aid.models.fields import JSONField, KeyField
from tests.hosts.library import models as library
from tests.hosts.school import models as school
from tests.support import plan_of
from tests.test_hosts.shapes import SYLLABUS
from tests.test_hosts.site import SHORT, Site, only


def test_our_keys_and_json_use_the_fields_that_suit_mysql():
    ours = apps.get_app_config("teachers_aid").get_models()
    fields = [field for model in ours for field in model._meta.fields]
    keys = [f for f in fields if isinstance(f, models.CharField) and f.name.endswith("key")]

    assert [f for f in fields if type(f) is models.JSONField] == []
    assert [f for f in keys if not isinstance(f, KeyField)] == []
    assert any(isinstance(field, JSONField) for field in fields)


@pytest.mark.parametrize("other", ["Acme", "acmé", "acme "])
def test_tenants_with_nearly_one_name_keep_their_proposals_apart(db, other):
    plan = plan_of(ChangeOperation.create("course", {"title": "Ours"}))
    for tenant in ("acme", other):
        proposals = Proposals(Scope.shell("ada", tenant))
        assert not proposals.all()
        proposal = proposals.create(plan)
        proposals.approve(proposal.id, proposal.digest)
        proposals.apply(proposal.id)


def test_a_proposal_of_long_lessons_opens_and_applies(scope):
    module = school.Course.objects.create(is_published=False).modules.create()
    body = "Keep the guard closed. " * 20_000
    values = {"module": module.pk, "title": "Long", "body": body}
    proposals = Proposals(scope)
    proposal = proposals.create(plan_of(*(ChangeOperation.create("lesson", values) for _ in "abc")))

    proposals.approve(proposal.id, proposal.digest)
    proposals.apply(proposal.id)

    assert module.lessons.filter(body=body).count() == 3


@only(SYLLABUS)
@pytest.mark.parametrize("other", ["Acme", "acmé", "acme "])
def test_tenants_with_nearly_one_name_keep_their_courses_apart(db, site, other):
    ours, theirs = (Site(site.host, Scope.shell("ada", tenant)) for tenant in ("acme", other))

    ours.drafted(SHORT, questions=0)

    assert [len(each.read("catalog_search", entity="course")) for each in (ours, theirs)] == [1, 0]


def test_rows_with_large_json_are_listed_and_deleted(db, settings):
    settings.TEACHERS_AID = {"ENTITIES": {"shelf": "library.Shelf", "book": "library.Book"}}
    shelf = library.Shelf.objects.create(title="Atlases")
    for title in "cab":
        shelf.book_set.create(title=title, notes={"text": "x" * 400_000})
    site = Site(None, Scope.shell("ada"))

    found = site.read("catalog_search", entity="book")
    site.record("propose_delete", entity="book", id=found[0]["id"])
    site.review()

    assert (len(found), shelf.book_set.count()) == (3, 2)
