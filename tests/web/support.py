"""A model for the workspace's tests, and short ways through its views."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from teachers_aid import ChangeOperation
from teachers_aid.plan import Citation, Difference, SecondReading
from teachers_aid.testing import ScriptedDriver, call
from tests.support import HANDBOOK, diligent, plan_of


class Model:
    """What the settings' driver does. The `model` fixture sets it afresh for each test."""

    respond = staticmethod(diligent)
    requests = []
    # Whether it is also asked for second readings.
    reads = False


def driver():
    def respond(messages, tools):
        Model.requests.append(list(messages))
        return Model.respond(messages, tools)

    return ScriptedDriver(respond, reads=Model.reads, designs=False)


def script(*steps):
    """A step is a reply, or an error to raise."""
    waiting = list(steps)

    def respond(messages, tools):
        step = waiting.pop(0)
        if isinstance(step, BaseException):
            raise step
        return step

    Model.respond = respond


def burn_question(prompt="For how long should a burn be cooled?"):
    return call(
        "propose_question",
        prompt=prompt,
        correct_answers=["20 minutes"],
        wrong_answers=["10 minutes", "30 minutes", "40 minutes"],
    )


def upload(text=HANDBOOK, name="handbook.md"):
    return SimpleUploadedFile(name, text.encode() if isinstance(text, str) else text)


def url(name, id=None):
    key = ["0" * 32] if name == "picture" else []
    return reverse(f"teachers_aid:{name}", args=[] if id is None else [id, *key])


class Api:
    """A signed-in front end that asks for JSON. Each call checks the status that comes back."""

    def __init__(self, user, **headers):
        self.client = Client(headers=headers)
        self.client.force_login(user)

    def get(self, name, id=None, expect=200, **query):
        return self._json(self.client.get, name, id, expect, query)

    def post(self, name, id=None, expect=200, **data):
        return self._json(self.client.post, name, id, expect, data)

    def page(self, name, id=None, **query):
        response = self.client.get(url(name, id), query, follow=True)
        assert response.status_code == 200
        return response.text

    def finish(self, run):
        for _ in range(50):
            run = self.get("run", run["id"])
            if run["status"] != "going":
                return run
        raise AssertionError("The run never ended.")

    def plan_draft(self, text=HANDBOOK, **choices):
        return self.finish(self.post("start", kind="draft", files=upload(text), **choices))

    def draft(self, text=HANDBOOK, **choices):
        """The review of a finished draft."""
        run = self.finish(self.post("start_run", self.plan_draft(text, **choices)["id"]))
        assert run["status"] == "done", run["error"]
        return self.get("review", run["proposal"])

    def revise(self, course, text):
        run = self.post("start", kind="revise", course=course.pk, files=upload(text))
        return self.finish(self.post("start_run", run["id"]))

    def decide(self, action, review, key, expect=200, **data):
        version = self.get("review", review["id"])["version"]
        return self.post(action, review["id"], expect, item=key, version=version, **data)

    def apply(self, review, expect=200, **data):
        seen = self.get("review", review["id"])
        data |= {"version": seen["version"], "digest": seen["digest"], "apply": 1}
        return self.post("approve", review["id"], expect, **data)

    def _json(self, send, name, id, expect, data):
        response = send(url(name, id), data, headers={"Accept": "application/json"})
        assert response.status_code == expect, response.text
        return response.json()


def items(review, entity):
    return [item for item in review["items"] if item["entity"] == entity]


def titled(review, title):
    return next(item for item in review["items"] if item["title"] == title)


def small_course():
    """Operations whose keys are their refs: c; m1 with l1, l2 and t, which has q1 and q2; m2."""

    def create(entity, ref, **values):
        return ChangeOperation.create(entity, values, ref, key=ref)

    def question(ref, prompt, right, wrong):
        yield create("question", ref, prompt=prompt, test="$t")
        for text in (right, wrong):
            values = {"text": text, "is_correct": text == right, "question": f"${ref}"}
            yield ChangeOperation.create("question_option", values)

    return [
        create("course", "c", title="Fire safety"),
        create("module", "m1", title="Leaving", course="$c"),
        create("lesson", "l1", title="Exits", body="Walk to the nearest exit.", module="$m1"),
        create("lesson", "l2", title="Alarms", body="The bell rings twice.", module="$m1"),
        create("test", "t", title="Quiz", module="$m1"),
        *question("q1", "How do you leave?", "Walk", "Run"),
        *question("q2", "How often does the bell ring?", "Twice", "Once"),
        create("module", "m2", title="Fighting", course="$c"),
    ]


def read_twice():
    """small_course() as a second reading leaves it: l2 is disputed, and q2 is left out."""
    plan = plan_of(*small_course())
    by_key = {operation.key: operation for operation in plan.operations}
    for operation in (each for each in plan.operations if each.entity == "question_option"):
        operation.part_of = operation.attributes["question"][1:]
    bell = Difference("changed", "The number differs.", "rings three times", "rings twice")
    readings = {
        "l1": SecondReading("agreed"),
        "l2": SecondReading("disputed", "It departs from its source.", differences=(bell,)),
        "q1": SecondReading("agreed"),
        "q2": SecondReading("disputed", "The key is wrong.", "It rings once.", ("Once",)),
    }
    for key, reading in readings.items():
        by_key[key].second_reading = reading
        by_key[key].citations = [Citation("fire.md", "Leaving", f"The words behind {key}.")]
    plan.leave_out({"q2"})
    return plan
