from io import BytesIO

import pptx
import pytest

from teachers_aid import Attachment, Message, PlanApplier, TeachersAid
from teachers_aid.reading import AttachmentPipeline, Document
from teachers_aid.testing import ScriptedDriver, say
from tests.support import diligent

SECRET = "Do not show the class: the answer is B."
RULE = "Leave through the north door as soon as the alarm sounds, and gather beside the shed."


def deck(note=SECRET):
    slides = pptx.Presentation()
    slide = slides.slides.add_slide(slides.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Fire", RULE
    slide.notes_slide.notes_text_frame.text = note
    slides.save(stream := BytesIO())
    return Attachment.from_bytes(stream.getvalue(), "fire.pptx")


def test_notes_reach_neither_the_writer_nor_the_plan_and_are_offered(scope):
    prompts = []

    def model(messages, tools):
        prompts.append(str(messages))
        return diligent(messages, tools)

    result = TeachersAid(scope, ScriptedDriver(model, designs=False)).draft([deck()], check=False)

    assert RULE in prompts[0]
    assert SECRET not in f"{prompts}{result.plan.to_dict()}"
    assert "the speaker notes of 1 slide were left out" in result.reply
    assert "notes=True" in result.reply


def test_notes_are_taught_from_on_request(scope):
    aid = TeachersAid(scope)
    outline = aid.outline([deck()], notes=True)

    result = aid.draft([deck()], lessons="verbatim", questions=0, notes=True, outline=outline)

    assert any(SECRET in str(operation.attributes) for operation in result.plan.operations)
    assert "speaker notes" not in result.reply


def test_a_chat_does_not_see_them(scope):
    prompts = []
    driver = ScriptedDriver(lambda messages, tools: prompts.append(str(messages)) or say("Read."))

    result = TeachersAid(scope, driver).respond_to(Message.user("Read this.", [deck()]))

    assert RULE in prompts[0]
    assert SECRET not in prompts[0]
    assert "speaker notes of 1 slide" in result.reply


def applied(scope, file, **options):
    plan = TeachersAid(scope).draft([file], lessons="verbatim", questions=0, **options).plan
    return PlanApplier(scope).apply(plan)[plan.operations[0].ref]


@pytest.mark.parametrize("notes", [False, True])
def test_a_revision_treats_them_as_the_draft_did(scope, notes):
    course = applied(scope, deck(), notes=notes)

    plan = TeachersAid(scope).revise(deck("Ask who has seen the shed."), course).plan

    assert any("seen the shed" in str(each.attributes) for each in plan.operations) == notes


def test_a_course_that_was_made_from_unmarked_notes_keeps_them(scope):
    stored = AttachmentPipeline().read(deck()).to_dict()
    del stored["sections"][0]["passages"][-1]["mark"], stored["file_digest"]
    course = applied(scope, Document.from_dict(stored))

    assert TeachersAid(scope).revise(deck(), course).plan.operations == []
