import json
import os
import sys
import threading
import time
from io import BytesIO

import pypdf
import pytest

from teachers_aid import Attachment, AttachmentPipeline
from teachers_aid.agent.drafting.material import Material
from teachers_aid.errors import ReadError
from teachers_aid.reading import ReadFile, isolation, read_file, read_questions
from teachers_aid.reading.isolation import isolated
from tests.reading import jobs
from tests.reading.samples import attachment, pdf, read, refusal, saved, workbook

FILE = attachment("a.txt", "Words.")
QUIZ = saved(workbook(["Question", "A", "B", "Answer"], ["Where?", "Here", "There", "B"]))


def test_files_are_read_by_another_process_which_is_kept():
    first, second = (isolated(jobs.process_id, FILE) for _ in range(2))

    assert first == second != os.getpid()


def test_a_loop_in_native_code_is_stopped_and_the_next_file_is_read(uploads):
    uploads(MAX_SECONDS=0.5)

    with pytest.raises(ReadError, match=r"a\.txt takes longer to read than the limit of 0\.5 sec"):
        isolated(jobs.native_loop, FILE)
    uploads()
    assert read("b.md", "Still here.").text == "Still here."


def test_a_reader_that_only_waits_is_stopped(uploads):
    uploads(MAX_SECONDS=0.1)

    with pytest.raises(ReadError, match="takes longer"):
        isolated(jobs.wait_for, FILE, "/nowhere")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
def test_memory_is_limited():
    with pytest.raises(ReadError, match=r"a\.txt is too large .* the memory that one file may use"):
        isolated(jobs.allocate, FILE, 2**31)


def test_a_crash_is_a_refusal():
    with pytest.raises(ReadError, match=r"a\.txt needs more memory .* or is damaged"):
        isolated(jobs.crash, FILE)


def test_a_child_that_has_ended_is_replaced():
    before = isolated(jobs.process_id, FILE)
    isolation._idle[-1]._process.kill()
    isolation._idle[-1]._process.wait()

    assert isolated(jobs.process_id, FILE) not in (before, os.getpid())


def test_one_file_does_not_hold_up_another(tmp_path):
    slow = threading.Thread(target=isolated, args=(jobs.hold_pdfium, FILE, str(tmp_path)))
    slow.start()
    try:
        while not (tmp_path / "held").exists():
            time.sleep(0.01)
        assert read("b.pdf", pdf([(700, "Not held up.")])).text == "Not held up."
    finally:
        (tmp_path / "done").touch()
        slow.join()


def test_where_no_child_can_start_files_are_still_read(monkeypatch, caplog):
    monkeypatch.setattr(isolation, "_idle", [])
    monkeypatch.setattr(isolation, "_python", lambda: "/nowhere/python")

    assert read("a.md", "Read here.").text == "Read here."
    assert "without a time limit" in caplog.text


def test_a_pace_that_cannot_meet_the_limit_is_refused_early(monkeypatch):
    monkeypatch.setattr(isolation, "_limits", isolation._Limits(60, None))

    isolation.check_pace("a.pdf", done=3, total=100, seconds_used=5)
    with pytest.raises(ReadError, match="limit of 60 seconds"):
        isolation.check_pace("a.pdf", done=30, total=2000, seconds_used=5)


@pytest.mark.usefixtures("in_this_process")
def test_an_encrypted_pdf_keeps_to_the_unpacked_limit(monkeypatch):
    monkeypatch.setattr("teachers_aid.reading.pdf.pages.MAX_STREAM_BYTES", 2**20)
    heavy = pdf(lambda canvas: canvas.addLiteral("q Q " * 2**19))
    writer = pypdf.PdfWriter(clone_from=BytesIO(heavy))
    writer.pages[0].compress_content_streams()
    writer.encrypt("", "owner", algorithm="AES-256")
    writer.write(stream := BytesIO())

    assert "limit of 1 MB" in refusal("a.pdf", stream.getvalue())


@pytest.mark.usefixtures("in_this_process")
def test_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("teachers_aid.reading.builder.MAX_CHARACTERS", 1000)

    assert "limit of 1,000 characters" in refusal("a.md", "word " * 201)


def test_a_file_that_was_read_and_stored_is_not_read_again():
    stored = json.dumps(read_file(attachment("quiz.xlsx", QUIZ)).reading())

    file = ReadFile.restore(Attachment.from_bytes(b"", "quiz.xlsx"), json.loads(stored))

    assert [question.correct for question in read_questions(file)] == [["There"]]
    assert Material.read([file]).sheets == [read_questions(attachment("quiz.xlsx", QUIZ))]
    assert "| Where? | Here | There | B |" in AttachmentPipeline().prepare(file).text
