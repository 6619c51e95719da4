"""Citing and auditing questions that people wrote, with half of their keys made wrong.

    python benchmarks/onestop.py FILE.json [--model provider/name] [--every N] [--citations-only]

The file is a list of articles from OneStopQA (Berzak, Malmaud and Levy, ACL 2020; CC BY-SA 4.0):
{"title", "paragraphs": [{"text", "questions": [{"prompt", "key", "wrong", "quote"}]}]}.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

import harness

harness.set_up()

from teachers_aid import Attachment, AttachmentPipeline, Scope, TeachersAid
from teachers_aid.tools.citing import SourcePassages
from tests.hosts.school import models as school

# In the order of each question's wrong answers.
WRONG_KEYS = ("misreads the passage", "echoes another passage", "has no support")
RIGHT = "right"


def one_document(articles: list) -> Attachment:
    blocks = (
        block
        for article in articles
        for block in (f"# {article['title']}", *(each["text"] for each in article["paragraphs"]))
    )
    return Attachment.from_bytes("\n\n".join(blocks).encode(), "articles.md")


def cite(source: Attachment, questions: list) -> None:
    document = AttachmentPipeline().read(source)
    sources = SourcePassages([(document.name, passage) for passage in document.passages()])
    cited = [sources.for_question(q["prompt"], [q["key"]], q["quote"]) for q in questions]
    harness.share("cited", [bool(citations) for citations in cited])
    harness.share("quotes in the source", [c.quote in document.text for cs in cited for c in cs])


def audit(source: Attachment, questions: list) -> None:
    course = school.Course.objects.create(title="Articles", slug="articles")
    module = school.Module.objects.create(course=course, title="All", order=1)
    test = school.Test.objects.create(module=module, title="Test")
    shuffler, kinds = random.Random(1), {}
    # Shuffled, so that no kind of key falls on every paragraph's first question.
    for number, question in enumerate(shuffler.sample(questions, len(questions))):
        wrong = number // 2 % len(WRONG_KEYS)
        key = question["wrong"][wrong] if number % 2 else question["key"]
        row = school.Question.objects.create(test=test, prompt=question["prompt"], order=number + 1)
        kinds[row.pk] = WRONG_KEYS[wrong] if number % 2 else RIGHT
        texts = [question["key"], *question["wrong"]]
        for order, text in enumerate(shuffler.sample(texts, len(texts)), 1):
            row.options.create(text=text, is_correct=text == key, order=order)
    items = TeachersAid(Scope.system()).audit(course.pk, [source]).items
    agreed = defaultdict(list)
    for item in items:
        agreed[kinds[item.id]].append(item.verdict == "agreed")
    harness.share("agrees with a right key", agreed[RIGHT])
    harness.share("agrees with a wrong key", [hit for kind in WRONG_KEYS for hit in agreed[kind]])
    for kind in WRONG_KEYS:
        harness.share(f"  that {kind}", agreed[kind])
    print("verdicts:", dict(Counter(item.verdict for item in items)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--every", type=int, default=1, help="audit every Nth question only")
    parser.add_argument("--citations-only", action="store_true")
    harness.add_driver_options(parser)
    options = parser.parse_args()
    articles = json.loads(options.file.read_text("utf-8"))
    source = one_document(articles)
    questions = [q for a in articles for each in a["paragraphs"] for q in each["questions"]]
    cite(source, questions)
    if not options.citations_only:
        with harness.database(), harness.chosen_driver(options):
            audit(source, questions[:: options.every])


if __name__ == "__main__":
    main()
