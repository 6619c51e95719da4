"""Queries and answer size of the browsing tools, as a site grows to 100,000 lessons.

    python benchmarks/catalog.py

The site has an owner on its courses, so every read goes through the scope's subqueries. Exits 1
if the number of queries grows, or an answer is over the limit or hides that there is more.
"""

import sys
import time

import harness

harness.set_up()

from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext, override_settings

from teachers_aid import ChangePlan, Scope, TeachersAid
from tests.hosts.primer.models import Book, Leaf, Tutor
from tests.test_hosts.shapes import PRIMER

SIZES = (1_000, 100_000)
LESSONS_IN_A_COURSE = 25
MOST_CHARS = 5_000
# Each call, and whether it has more rows than it may list.
CALLS = (
    ("catalog_overview", {}, True),
    ("catalog_search", {"entity": "lesson", "query": "guard"}, True),
    ("catalog_search", {"entity": "lesson", "query": "nowhere"}, False),
)


def grow(tutor: Tutor, lessons: int) -> None:
    numbers = range(Book.objects.count(), lessons // LESSONS_IN_A_COURSE)
    books = Book.objects.bulk_create(Book(tutor=tutor, caption=f"Course {n}") for n in numbers)
    Leaf.objects.bulk_create(
        Leaf(book=book, caption=f"Lesson {n}", prose="Keep the guard closed. " * 20)
        for book in books
        for n in range(LESSONS_IN_A_COURSE)
    )


def main() -> bool:
    user = User.objects.create(username="teacher")
    tutor = Tutor.objects.create(account=user)
    tools = {tool.name: tool for tool in TeachersAid(Scope.person(user)).tools(ChangePlan())}
    met, first = True, {}
    for size in SIZES:
        grow(tutor, size)
        for name, arguments, has_more in CALLS:
            start = time.perf_counter()
            with CaptureQueriesContext(connection) as captured:
                answer = tools[name].run(arguments)
            taken = time.perf_counter() - start
            queries = sum(query["sql"].startswith("SELECT") for query in captured)
            label, says_more = f"{name} {arguments.get('query', '')}", "[TRUNCATED" in answer
            print(
                f"{size:7,} lessons, {label:23} {queries} queries, {len(answer):5,} characters, "
                f"{taken * 1000:4.0f} ms{', says there is more' * says_more}"
            )
            met &= first.setdefault(label, queries) == queries
            met &= len(answer) <= MOST_CHARS and says_more == has_more
    return met


if __name__ == "__main__":
    with harness.database(), override_settings(TEACHERS_AID=PRIMER.settings):
        met = main()
    sys.exit(not met)
