"""A stand-in host in use, as one teacher sees it."""

import json
import re
from contextlib import contextmanager

import pytest
from django.apps import apps
from django.db import router
from django.db.models import QuerySet

from teachers_aid import ChangePlan, PlanApplier, Proposals, TeachersAid
from teachers_aid.catalog import get_catalog, inspect
from teachers_aid.checks import findings
from teachers_aid.course import root_entity
from teachers_aid.testing import ScriptedDriver
from tests.support import HANDBOOK, diligent, markdown
from tests.test_hosts.shapes import rows

SHORT = HANDBOOK[: HANDBOOK.index("### The drill press")]
both_databases = pytest.mark.django_db(databases=["default", "other"])


def suggest_settings(labels):
    return inspect.suggest_settings(labels, findings)


def on(hosts):
    return pytest.mark.parametrize("site", hosts.values(), ids=list(hosts), indirect=True)


def only(host):
    return on({host.app: host})


class Site:
    def __init__(self, host, scope):
        self.host, self.scope = host, scope
        self.aid = TeachersAid(scope, ScriptedDriver(diligent, designs=False))
        self.proposals = Proposals(scope)
        self.plan = ChangePlan()

    def stranger(self, name="stranger"):
        return Site(self.host, self.host.scope(name))

    def rows(self, entity):
        return rows(get_catalog().get(entity).model)

    @property
    def root(self):
        return self.rows(root_entity(get_catalog()).name).get()

    def run(self, tool, /, **arguments):
        [found] = [each for each in self.aid.tools(self.plan) if each.name == tool]
        return found.run(arguments)

    def record(self, tool, /, **arguments):
        answer = self.run(tool, **arguments)
        assert answer.startswith("Recorded"), answer

    def read(self, tool, /, **arguments):
        return json.loads(re.search(r">\n(.*)\n</", self.run(tool, **arguments), re.S)[1])

    def drafted(self, text=HANDBOOK, **options):
        """Apply a draft, and return what each ref became."""
        result = self.aid.draft([markdown(text)], workers=1, **options)
        assert not result.coverage.failed, result.reply
        return PlanApplier(self.scope).apply(result.plan, allow_live=True)

    def review(self, plan=None, allow_live=True):
        """Store, approve and apply a plan: without one, what the tools have recorded."""
        if plan is None:
            plan, self.plan = self.plan, ChangePlan()
        return self.accept(self.proposals.create(plan), allow_live)

    def accept(self, proposal, allow_live=True):
        self.proposals.approve(proposal.id, proposal.digest)
        self.proposals.apply(proposal.id, allow_live=allow_live)
        return proposal

    def undo(self, proposal):
        return self.accept(self.proposals.undo(proposal.id))

    def state(self):
        """The host's rows, less what no undo brings back: clocks, logs and the ids of links."""
        links, found = get_catalog().link_tables, {}
        for model in apps.get_app_config(self.host.app).get_models(include_auto_created=True):
            fields = [f for f in model._meta.concrete_fields if not _is_a_clock(f)]
            names = [f.attname for f in fields if not (f.primary_key and model in links)]
            table = QuerySet(model, using=router.db_for_write(model)).order_by()
            if model.__name__ != "ActivityLog":
                found[model.__name__] = sorted(table.values_list(*names), key=str)
        return found


def _is_a_clock(field):
    return getattr(field, "auto_now", False) or getattr(field, "auto_now_add", False)


@contextmanager
def receiving(signal, sender, receiver):
    signal.connect(receiver, sender=sender)
    try:
        yield
    finally:
        signal.disconnect(receiver, sender=sender)
