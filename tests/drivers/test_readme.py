"""The README's settings and commands, through each provider's wire format."""

import re
import shlex
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command

from teachers_aid import Message
from teachers_aid.models import Proposal
from teachers_aid.testing import call
from tests.drivers.wires import EVERY_WIRE
from tests.hosts.school import models as school
from tests.reading.samples import word_file
from tests.support import HANDBOOK, diligent

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")


def block(language, words):
    return next(b for b in re.findall(rf"```{language}\n(.*?)```", README, re.S) if words in b)


def playing(wire):
    """A model that writes each section, and answers anything else with one empty call."""

    def answer(request):
        asked, tools = wire.read(request.body)
        if not any(tool.name.startswith("propose_") for tool in tools):
            return wire.reply(calls=call(tools[0].name).tool_calls)
        written = diligent([Message.system(""), Message.user(asked)], tools).tool_calls
        return wire.reply(calls=written) if written else wire.reply("There is nothing to ask.")

    return answer


def follow_the_readme(wire, provider, settings):
    names = {}
    exec(block("python", "TEACHERS_AID = "), names)
    options = {"model": wire.model, "api_base": provider.url + wire.path, "api_key": "k3y"}
    names["TEACHERS_AID"]["DRIVER"]["OPTIONS"] |= options | wire.options
    settings.TEACHERS_AID, provider.answer, printed = (
        names["TEACHERS_AID"],
        playing(wire),
        StringIO(),
    )
    for words in re.findall("teachers_aid (.*)", block("sh", "teachers_aid doctor")):
        if proposal := Proposal.objects.first():
            words = words.replace(" 1", f" {proposal.pk}")
        call_command("teachers_aid", *shlex.split(words), stdout=printed, verbosity=0)
    return printed.getvalue()


@pytest.mark.django_db
@pytest.mark.parametrize("wire", EVERY_WIRE)
def test_a_handbook_becomes_an_unpublished_course(wire, provider, settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("handbook.docx").write_bytes(word_file(HANDBOOK))

    printed = follow_the_readme(wire, provider, settings)

    course, lessons = school.Course.objects.get(), school.Lesson.objects.all()
    assert f"{wire.model}, through litellm called a tool" in printed
    assert (course.title, course.is_published) == ("Workshop handbook", False)
    assert [lesson.body[:9] for lesson in lessons] == ["In short:"] * 4
    keys = school.Option.objects.filter(is_correct=True)
    assert keys.count() == school.Question.objects.count() >= 4
