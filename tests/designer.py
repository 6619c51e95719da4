"""A model that designs by rote, and asks about each sentence in turn."""

import re

from teachers_aid.testing import ScriptedDriver, call, calls
from tests.second_reader import frames, read_lesson, read_questions, sentences
from tests.support import section_text

DESIGN = {
    "title": "Trabajo seguro",
    "summary": "Para aprendices del taller.",
    "test_word": "Prueba",
    "exam_title": "Examen final",
    "modules": [
        {
            "title": "Emergencias",
            "lessons": [
                {"title": "Primeros auxilios", "topics": ["l4"], "objectives": ["Tratar", "Avisar"]}
            ],
        },
        {
            "title": "Máquinas",
            "lessons": [
                {"title": "Torno y taladro", "topics": ["l1", "l2"], "objectives": ["Usar"]}
            ],
        },
    ],
    "left_out": [{"topic": "l3", "reason": "Another course has fire drills."}],
}


def keep_all(messages):
    keys = re.findall(r"^(l\d+) \|", frames(messages)["the outline"], re.M)
    lessons = [{"title": f"On {key}", "topics": [key], "objectives": ["Do it"]} for key in keys]
    named = {"title": "Course", "summary": "All of it."} if "l1" in keys else {}
    return call("design_course", modules=[{"title": keys[0], "lessons": lessons}], **named)


def ask(messages, tool):
    count = int(re.search(r"Write (\d+) question", messages[1].content)[1])
    asked, replies = frames(messages).get("earlier questions", ""), []
    for words in (each.split() for each in sentences(section_text(messages)) if "](" not in each):
        prompt, key = f"Which ending fits “{' '.join(words[:-3])}”?", " ".join(words[-3:])[:-1]
        wrong = [f"{word} {'x' * len(key)}" for word in ("red", "blue", "teal")]
        texts = {"prompt": prompt, "correct_answers": [key], "wrong_answers": wrong}
        more = {"wrong_feedback": [f"Not {text}." for text in wrong], "objective": 1}
        if prompt not in asked:
            replies.append(call(tool.name, quote=" ".join(words), **texts, **more))
    return replies[:count]


def respond(design=DESIGN, wishes=None, ask=ask):
    """`design` is the tool's arguments, a function of the messages, or an error to raise."""

    def reply(messages, tools):
        name = tools[0].name
        if name == "design_course":
            if isinstance(design, Exception):
                raise design
            return design(messages) if callable(design) else call(name, **design)
        if name == "report_brief":
            return call(name, **{"has_exam": False, "impossible": [], **(wishes or {})})
        if name.startswith("report_"):
            return (read_questions if name == "report_answers" else read_lesson)(messages)
        replies = []
        for tool in tools:
            if "correct_answers" in tool.parameters["properties"]:
                replies += ask(messages, tool)
            else:
                body = tool.parameters["required"][0]
                replies.append(call(tool.name, **{body: section_text(messages)}))
        return calls(*replies)

    return reply


def designer(*arguments, **options):
    return ScriptedDriver(respond(*arguments, **options))


def sent_to(driver, tool):
    return [each for each in driver.requests if each.tools[0].name == tool]
