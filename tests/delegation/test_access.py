import pytest
from django.utils.functional import SimpleLazyObject

from teachers_aid import Scope
from teachers_aid.errors import ScopeError
from teachers_aid.models import Proposal
from tests.delegation.support import NEW_COURSE, bind, run

LOSSES = {
    "add_proposal": lambda users: users.get().user_permissions.clear(),
    "no longer active": lambda users: users.update(is_active=False),
}


@pytest.mark.parametrize("words", LOSSES)
def test_a_user_who_may_no_longer_author_is_refused_at_every_door(teacher, words):
    with bind(Scope.acting_for(SimpleLazyObject(lambda: teacher)), NEW_COURSE) as turn:
        assert "count" in run(turn, "catalog_overview")
        LOSSES[words](type(teacher).objects.filter(pk=teacher.pk))

        assert words in run(turn, "propose_course", title="Welding")
        assert words in turn.tool().run({"task": "Do it."})
        with pytest.raises(ScopeError, match=words):
            turn.delegate("Do it.")

    assert not Proposal.objects.exists()
    assert teacher.is_active


def test_a_loss_in_the_middle_of_a_task_stops_it(acting, teacher):
    def deactivating(messages, tools):
        type(teacher).objects.update(is_active=False)
        return NEW_COURSE

    with bind(acting, deactivating) as turn:
        assert "no longer active" in turn.tool().run({"task": "Do it."})

    assert not Proposal.objects.exists()
