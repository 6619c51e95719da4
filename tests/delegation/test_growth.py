from django.db import connection
from django.test.utils import CaptureQueriesContext

from teachers_aid import Scope, Subagent
from teachers_aid.validation import PlanChecker


def test_a_call_checks_and_stores_only_what_it_adds(teacher, monkeypatch):
    checked, check = [], PlanChecker.check

    def counting(self, operations, **options):
        checked.append(len(operations))
        return check(self, operations, **options)

    with Subagent().bind("chat", Scope.acting_for(teacher)) as turn:
        tools = {tool.name: tool for tool in turn.tools()}
        tools["propose_course"].run({"title": "Welding", "ref": "c"})
        monkeypatch.setattr(PlanChecker, "check", counting)
        queries = []
        for number in range(20):
            with CaptureQueriesContext(connection) as captured:
                tools["propose_module"].run({"title": f"Part {number}", "course_id": "$c"})
            queries.append(len(captured))
        assert (set(checked), len(set(queries))) == ({1}, 1)
        course, *modules = turn.proposal.operations.all()

    assert [row.position for row in modules] == list(range(2, 22))
    assert list(course.needed_by.all()) == modules
