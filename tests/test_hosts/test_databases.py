"""What databases do differently by default must not show."""

import pytest
from django.apps import apps
from django.db import models

from teachers_aid import ChangeOperation, Proposals, Scope
from teachers_aid.models.fields import JSONField, KeyField
from tests.support import plan_of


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


def test_a_proposal_of_long_lessons_opens_and_applies(site, scope):
    body = "Keep the guard closed. " * 20_000
    values = {"module": site.module.pk, "title": "Long", "body": body}
    proposals = Proposals(scope)
    proposal = proposals.create(plan_of(*(ChangeOperation.create("lesson", values) for _ in "abc")))

    proposals.approve(proposal.id, proposal.digest)
    proposals.apply(proposal.id)

    assert site.module.lessons.filter(body=body).count() == 3
