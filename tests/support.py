"""What tests of several parts share."""

import re
from pathlib import Path

import pytest
from django.apps import apps
from django.db import router
from django.db.models import QuerySet

from teachers_aid import Attachment, ChangePlan
from teachers_aid.testing import call, calls

MATERIAL = Path(__file__).parents[2] / "shared" / "material"
needs_material = pytest.mark.skipif(not MATERIAL.is_dir(), reason="the real files are absent")

HANDBOOK = """\
# Workshop handbook

## Machines

### The lathe

Tie back long hair before you start the lathe. Remove the chuck key every single time you have
tightened the work. Keep the guard closed while the spindle turns.

Report a damaged guard to the technician within 2 hours. Sweep the swarf away with a brush after
the spindle has stopped.

### The drill press

Clamp every workpiece to the table before drilling. Choose a slow speed for steel and a fast speed
for softwood. Wear goggles from start to finish.

Store the drill bits in the red cabinet after cleaning. Read [the manual](https://example.org/drill)
before changing the belt.

## Emergencies

### Fire

Leave through the north door when the alarm sounds. Gather beside the bicycle shed in the yard.
Stay outside until the warden has counted everybody present.

The carbon dioxide extinguisher hangs beside the welding bay. Only trained staff tackle a blaze
larger than a waste bin.

### First aid

Cool a burn under running water for 20 minutes. The green kit sits on the shelf above the sink.
Write every injury in the accident book on the same day.

Call an ambulance for any deep cut that keeps bleeding. Send somebody to the gate to guide the
crew inside.
"""


def markdown(text=HANDBOOK, name="handbook.md"):
    return Attachment.from_bytes(text.encode(), name)


def plan_of(*operations):
    return ChangePlan(list(operations))


def section_text(messages):
    """The section that a drafting turn was given, without its title."""
    framed = re.search(r"<untrusted [^>]*>\n(.*?)\n</untrusted>", messages[1].content, re.S)
    return framed[1].partition("\n\n")[2]


def diligent(messages, tools):
    """A model for draft and revise: it answers in one batch, and asks once about each paragraph."""
    text, replies = section_text(messages), []
    for tool in tools:
        if "correct_answers" not in tool.parameters["properties"]:
            body = tool.parameters["required"][0]
            replies.append(call(tool.name, **{body: f"In short:\n\n{text}"}))
            continue
        count = int(re.search(r"Write (\d+) question", messages[1].content)[1])
        plain = re.sub(r"\]\([^)]*\)|[\[*_`<>\\]", "", text)
        sentences = (re.split(r"(?<=\w\w\.)\s", part)[0].split() for part in plain.split("\n\n"))
        for words in [words for words in sentences if len(words) > 5][:count]:
            replies.append(call(tool.name, **_question(words)))
    return calls(*replies)


def _question(words):
    key = " ".join(words[-3:]).rstrip(".")[:80]
    return {
        "prompt": f"Which ending fits “{' '.join(words[:-3])}”?",
        "correct_answers": [key],
        "wrong_answers": [f"{word} {'x' * len(key)}" for word in ("red", "blue", "teal")],
        "quote": " ".join(words),
    }


def host_rows():
    """Every row of every stand-in host, to compare before and after."""
    return {
        model._meta.label: list(
            QuerySet(model, using=router.db_for_write(model)).order_by("pk").values()
        )
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_config.name.startswith("tests.hosts.")
    }
