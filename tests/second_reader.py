"""A model that reads by rote: an answer is right if the source has its words."""

import json
import re

from teachers_aid.testing import call
from tests.support import diligent

FRAME = re.compile(r'<untrusted source="([^"]*)">\n(.*?)\n</untrusted>', re.S)
SHOUTED = "¡"


def frames(messages):
    return dict(FRAME.findall(messages[1].content))


def asked(messages):
    """Each question of a reading, with its options by letter."""
    blocks = frames(messages)["the questions"].split("\n\n")
    return [
        (block.split("\n")[0].partition(". ")[2], dict(re.findall(r"^\((\w)\) (.*)$", block, re.M)))
        for block in blocks
    ]


def sentences(text):
    paragraphs = (" ".join(part.split()) for part in text.split("\n\n") if not part.startswith("#"))
    return [each for part in paragraphs for each in re.split(r"(?<=\.) ", part)]


def same(text):
    return text.replace(SHOUTED, "").casefold()


def read_questions(messages):
    source, answers = sentences(frames(messages)["the source"]), []
    for number, (_, options) in enumerate(asked(messages), 1):
        found = {a: s for a, text in options.items() for s in source if same(text) in same(s)}
        quote = next(iter(found.values()), "")
        answers.append({"number": number, "supported": list(found), "quote": quote})
    return call("report_answers", answers=answers)


def read_lesson(messages):
    """It notices a sentence that has another figure."""
    texts, differences = frames(messages), []
    source = {re.sub(r"\d+", "", same(each)): each for each in sentences(texts["the source"])}
    for new in sentences(texts["the lesson"]):
        old = source.get(re.sub(r"\d+", "", same(new)), new)
        if same(old) != same(new):
            words = {"source_words": old, "lesson_words": new}
            differences.append({"kind": "changed", "reason": "A figure differs.", **words})
    return call("report_differences", differences=differences)


def shout(messages, tools=()):
    """Adapts a text by putting a mark before it."""
    texts = map(json.loads, frames(messages)["the course"].splitlines())
    return call("give_texts", texts=[{"id": t["id"], "text": SHOUTED + t["text"]} for t in texts])


def model(writer=diligent, **others):
    """`others` answer in the place of a reader, by its tool's name."""
    readers = {"report_answers": read_questions, "report_differences": read_lesson} | others

    def respond(messages, tools):
        if tools[0].name in readers:
            return readers[tools[0].name](messages)
        return writer(messages, tools)

    return respond


def in_turn(*replies):
    waiting = iter(replies)

    def respond(*sent):
        reply = next(waiting)
        if isinstance(reply, Exception):
            raise reply
        return reply(*sent) if callable(reply) else reply

    return respond
