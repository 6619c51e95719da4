"""Files that go to the model as they are, within what its provider takes."""

import io

import pytest
from PIL import Image

from teachers_aid import Attachment, Message, TeachersAid
from teachers_aid.chat import NativeLimits
from teachers_aid.errors import RequestRejected
from teachers_aid.testing import ScriptedDriver, call, say
from tests.reading.samples import pdf, scanned

RULE = "Cool a burn under running water for twenty minutes."


def handbook(pages=1):
    more = ([(500, f"{word} is on this page.")] for word in ["Ash", "Birch", "Cedar"][: pages - 1])
    return Attachment.from_bytes(pdf([(400, RULE)], *more), "handbook.pdf")


@pytest.fixture
def talk(scope):
    def talk(script, files=(), history=(), **limits):
        driver = ScriptedDriver(script, ["application/pdf", "image/png", "image/jpeg"])
        driver.native_limits = lambda: NativeLimits(**limits)
        stored = [Message.from_dict(message.to_dict()) for message in history]
        result = TeachersAid(scope, driver).respond_to(Message.user("Read.", files), stored)
        return result, [[m for m in sent.messages if m.role == "user"] for sent in driver.requests]

    return talk


@pytest.mark.parametrize("limits", [{"pages": 2}, {"pdf_bytes": 100}, {"total_bytes": 100}])
def test_a_pdf_past_a_limit_goes_as_text(talk, limits):
    _, [[message]] = talk([say("Read.")], [handbook(3)], **limits)

    assert message.attachments == ()
    assert RULE in message.content


def test_the_limits_hold_for_the_whole_conversation_and_the_newest_file_comes_first(talk):
    first, _ = talk([say("Read.")], [handbook(3)], pages=4)

    _, [[old, new]] = talk([say("Read.")], [handbook(2)], first.history, pages=4)

    assert (len(old.attachments), len(new.attachments)) == (0, 1)
    assert (RULE in old.content, RULE in new.content) == (True, False)


def test_a_scan_past_a_limit_is_left_out_and_both_sides_are_told(talk):
    scan = Attachment.from_bytes(pdf(scanned, scanned), "scan.pdf")

    result, [[message]] = talk([say("I cannot.")], [scan], pages=1)

    assert "scan.pdf is more than the model can take" in result.reply
    assert (message.attachments, "could not be shown" in message.content) == ((), True)


def test_a_picture_past_a_limit_is_made_smaller(talk):
    Image.new("RGBA", (9_000, 90)).save(data := io.BytesIO(), "PNG")

    _, [[message]] = talk([say("Seen.")], [Attachment.from_bytes(data.getvalue(), "wide.png")])

    sent = Image.open(io.BytesIO(message.attachments[0].data))
    assert (sent.size, sent.getpixel((0, 0))) == ((2_000, 20), (255, 255, 255))
    assert message.attachments[0].mime_type == "image/jpeg"


def test_a_file_that_the_provider_rejects_goes_as_text_from_then_on(talk):
    first, [[rejected], [taken]] = talk([RequestRejected("Too large."), say("Read.")], [handbook()])
    second, [[again, _]] = talk([say("Yes.")], history=first.history)

    assert (first.reply, second.reply) == ("Read.", "Yes.")
    assert [len(each.attachments) for each in (rejected, taken, again)] == [1, 0, 0]
    assert RULE in again.content


def test_a_conversation_too_long_for_the_model_goes_on_without_its_past(talk):
    too_long = RequestRejected("Too long.", too_long=True)
    first, _ = talk([say("One.")])

    second, sent = talk([too_long, say("Two.")], history=first.history)
    alone, _ = talk([too_long])

    assert [len(each) for each in sent] == [2, 1]
    assert "oldest turns were left out" in second.reply
    assert "Too long." in alone.error


def test_a_file_that_was_refused_does_not_stop_later_messages(talk):
    history = [Message.user("Read.", [Attachment.from_bytes(b"%PDF-1.4 cut", "cut.pdf")])]
    assert talk([say("Hello.")], history=history)[0].reply == "Hello."


def test_a_pdf_that_went_as_bytes_is_cited(talk, site):
    lesson = call("propose_lesson", module_id=site.module.pk, title="A", body="Cool.", quote=RULE)

    result, sent = talk([lesson, say("Done.")], [handbook()])

    (citation,) = result.plan.operations[0].citations
    assert sent[0][0].attachments
    assert (citation.source, citation.quote) == ("handbook.pdf", RULE)
