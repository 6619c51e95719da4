"""What drafting a long file sends to a model, and how well its sections run side by side.

    python benchmarks/drafting.py FILE [--delay SECONDS] [--workers N] [--no-check]

The model is scripted: it waits a fixed time, then makes all of a section's calls in one batch.
"""

import argparse
import json
import math
import re
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import harness

harness.set_up()

from teachers_aid import Attachment, AttachmentPipeline, PlanApplier, Scope, TeachersAid
from teachers_aid.testing import ScriptedDriver, call
from teachers_aid.text.markdown import LINK
from tests.second_reader import asked, frames
from tests.support import diligent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--delay", type=float, default=0.5)
    parser.add_argument("--workers", type=int, default=8)
    parser.add_argument("--lessons", choices=["rewritten", "verbatim"], default="rewritten")
    parser.add_argument("--no-check", action="store_true")
    options = parser.parse_args()
    with harness.database():
        report(options.file, options.delay, options.workers, options.lessons, not options.no_check)


def agreeing(messages, tools):
    """Knows the writer's wrong answers by their padding, so that nothing is disputed."""
    if tools[0].name == "design_course":
        return designing(messages, tools[0])
    if tools[0].name == "report_differences":
        return call("report_differences", differences=[])
    if tools[0].name != "report_answers":
        return diligent(messages, tools)
    quote = max(frames(messages)["the source"].splitlines(), key=len)[:200].rsplit(" ", 1)[0]
    keys = ([a for a, text in o.items() if not text.endswith("xx")] for _, o in asked(messages))
    answers = [{"number": n, "supported": key, "quote": quote} for n, key in enumerate(keys, 1)]
    return call("report_answers", answers=answers)


def designing(messages, tool):
    """Keeps every lesson, and gives it two objectives of a usual length."""
    topics = re.findall(r"^(l\d+) \| \d+ \| ([^|;]*)", frames(messages)["the outline"], re.M)
    objectives = [
        "Explain when each of these rules applies",
        "Choose the right step in a given case",
    ]
    lessons = [{"title": title, "topics": [key], "objectives": objectives} for key, title in topics]
    named = dict.fromkeys(tool.parameters["required"][:-1], "The course")
    return call(tool.name, modules=[{"title": topics[0][1], "lessons": lessons}], **named)


def report(path: Path, delay: float, workers: int, lessons: str, check: bool) -> None:
    def slow(messages, tools):
        time.sleep(delay)
        return agreeing(messages, tools)

    scope, driver = Scope.system(), ScriptedDriver(slow)
    start = time.perf_counter()
    job = TeachersAid(scope, driver).plan_draft([path], lessons=lessons, check=check)
    result = job.run(workers)
    wall = time.perf_counter() - start

    document = AttachmentPipeline().read(path)
    calls, size = len(driver.requests), len(document.text)
    again = sum(len(request.messages) > 2 for request in driver.requests)
    ideal = math.ceil(calls / workers) * delay
    sent = sum(characters(message) for request in driver.requests for message in request.messages)
    schemas = sum(len(json.dumps(asdict(t))) for request in driver.requests for t in request.tools)
    print(f"{path.name}: {size:,} characters; {result.coverage}")
    print(*(notice for notice in result.notices if notice.startswith("Second reading")))
    print(
        f"{(calls - again) / job.progress.total:.2f} calls a section, and {again} more in all to "
        "rewrite the script's flawed questions"
    )
    print(
        f"{calls} calls sent {sent / size:.2f}x the source, "
        f"{(sent + schemas) / size:.2f}x with tool schemas"
    )
    by_tool = Counter()
    for request in driver.requests:
        name = request.tools[0].name if len(request.messages) == 2 else "second tries"
        by_tool[name] += sum(map(characters, request.messages))
    print(", ".join(f"{name} {count / size:.2f}x" for name, count in by_tool.items()))
    print(f"wall time {wall:.1f} s, {wall / ideal:.2f}x the ideal of {ideal:.1f} s")

    rules = [s for p in document.passages() for s in re.split(r"(?<=\.) ", p.text) if "SHALL" in s]
    seen = "\n".join(request.messages[1].content for request in driver.requests)
    verbatim = TeachersAid(scope).draft([path], lessons="verbatim", questions=0).plan
    held = "\n".join(operation.attributes.get("body", "") for operation in verbatim.operations)
    # A link within the file gets another address in a lesson.
    rules, seen, held = list(map(unlinked, rules)), unlinked(seen), unlinked(held)
    print(
        f"of {len(rules)} SHALL sentences, {sum(rule.strip() in seen for rule in rules)} reached a "
        f"call and {sum(rule.strip() in held for rule in rules)} are in a verbatim draft"
    )

    located: dict[str, str] = {}
    for passage in document.passages():
        located[str(passage.location)] = f"{located.get(str(passage.location), '')}\n{passage.text}"
    cited = [each for operation in result.plan.operations for each in operation.citations]
    found = sum(each.quote in located.get(each.location, "") for each in cited)
    print(f"{found} of {len(cited)} quotes stand in the source at their location")

    course = PlanApplier(scope).apply(result.plan)["course1"]
    question = next(op for op in result.plan.operations if op.entity == "question" and op.citations)
    quote = question.citations[0].quote
    changed = document.text.replace(quote, f"{quote} This is new.", 1)
    for name, text in (("itself", document.text), ("one changed passage", changed)):
        reviser = ScriptedDriver(diligent, reads=False)
        file = Attachment.from_bytes(text.encode(), "next.md")
        plan = TeachersAid(scope, reviser).revise(file, course=course).plan
        items = [f"{op.action} {op.entity}" for op in plan.operations if not op.part_of]
        print(f"revised to {name}: {len(reviser.requests)} calls, {items or 'an empty plan'}")


def unlinked(text: str) -> str:
    return LINK.sub(lambda link: link["words"] or link[0], text)


def characters(message) -> int:
    return len(message.content) + sum(len(json.dumps(c.arguments)) for c in message.tool_calls)


if __name__ == "__main__":
    main()
