"""What drafting a long file sends to a model, and how well its sections run side by side.

    python benchmarks/drafting.py FILE [--delay SECONDS] [--workers N]

The model is scripted: it waits a fixed time, then makes all of a section's calls in one batch.
"""

import argparse
import json
import math
import re
import time
from pathlib import Path

import harness

harness.set_up()

from teachers_aid import Attachment, AttachmentPipeline, PlanApplier, Scope, TeachersAid
from teachers_aid.testing import ScriptedDriver
from tests.support import diligent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--delay", type=float, default=0.5)
    parser.add_argument("--workers", type=int, default=8)
    options = parser.parse_args()
    with harness.database():
        report(options.file, options.delay, options.workers)


def report(path: Path, delay: float, workers: int) -> None:
    def slow(messages, tools):
        time.sleep(delay)
        return diligent(messages, tools)

    scope, driver = Scope.system(), ScriptedDriver(slow, reads=False)
    start = time.perf_counter()
    result = TeachersAid(scope, driver).draft([path], workers=workers)
    wall = time.perf_counter() - start

    document = AttachmentPipeline().read(path)
    calls = len(driver.requests)
    ideal = math.ceil(calls / workers) * delay
    sent = sum(characters(message) for request in driver.requests for message in request.messages)
    print(f"{path.name}: {len(document.text):,} characters; {result.coverage}")
    print(f"{calls} calls sent {sent / len(document.text):.2f}x the source, tool schemas aside")
    print(f"wall time {wall:.1f} s, {wall / ideal:.2f}x the ideal of {ideal:.1f} s")

    rules = [s for p in document.passages() for s in re.split(r"(?<=\.) ", p.text) if "SHALL" in s]
    seen = "\n".join(request.messages[1].content for request in driver.requests)
    verbatim = TeachersAid(scope).draft([path], lessons="verbatim", questions=0).plan
    held = "\n".join(operation.attributes.get("body", "") for operation in verbatim.operations)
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


def characters(message) -> int:
    return len(message.content) + sum(len(json.dumps(c.arguments)) for c in message.tool_calls)


if __name__ == "__main__":
    main()
