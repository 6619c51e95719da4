"""A host's conditional constraints, its on_delete rules, its files and its field types."""

from decimal import Decimal

import pytest

from teachers_aid import ChangeOperation, PlanApplier
from teachers_aid.errors import PlanError, ProposalError
from tests.hosts.library.models import Book, Room, Shelf
from tests.support import plan_of
from tests.test_hosts.shapes import Host
from tests.test_hosts.site import both_databases, only

ENTITIES = {"shelf": "library.Shelf", "book": {"model": "library.Book", "parent": "shelf"}}
LIBRARY = Host("library", {"ENTITIES": ENTITIES}, lambda: None, lambda: None)
pytestmark = [both_databases, only(LIBRARY)]


@pytest.fixture
def book(site):
    shelf = Shelf.objects.create(title="Drafts")
    return Book.objects.create(shelf=shelf, title="Atlas", featured=True)


def add(site, shelf, title, **values):
    attributes = {"shelf": shelf, "title": title, **values}
    return site.run("propose_create", entity="book", attributes=attributes)


def change(site, book, **values):
    return site.run("propose_update", entity="book", id=book.pk, attributes=values)


def test_conditional_and_computed_rules_hold_between_the_rows_of_one_plan(site):
    for ref in ("a", "b"):
        site.record("propose_create", entity="shelf", attributes={"title": ref}, ref=ref)
        assert add(site, f"${ref}", "Atlas", featured=True).startswith("Recorded")

    assert "the same shelf." in add(site, "$a", "Bible", featured=True)
    assert "the same title and shelf." in add(site, "$a", "ATLAS")
    assert add(site, "$a", "Bible").startswith("Recorded")
    site.review()
    assert Book.objects.count() == 3


def test_a_stored_row_holds_its_place_until_the_plan_frees_it(site, book):
    other = Book.objects.create(shelf=book.shelf, title="Bible")
    assert change(site, other, price=1).startswith("Recorded")
    assert "the same shelf." in change(site, other, featured=True)

    assert change(site, book, featured=False).startswith("Recorded")
    assert change(site, other, featured=True).startswith("Recorded")
    site.record("propose_delete", entity="book", id=book.pk)
    assert add(site, book.shelf_id, "atlas").startswith("Recorded")
    site.review()

    assert dict(Book.objects.values_list("title", "featured")) == {"Bible": True, "atlas": False}


def test_a_delete_may_not_move_rows_to_a_default_container(site, book):
    answer = site.run("propose_delete", entity="shelf", id=book.shelf_id)

    assert answer.startswith(f"Refused: book {book.pk} protects this shelf")


def test_an_update_does_not_bring_back_a_link_that_a_delete_cleared(site, book):
    first = Book.objects.create(shelf=book.shelf, title="Bible", sequel=book)
    site.record("propose_delete", entity="book", id=book.pk)
    change(site, first, title="Codex")

    site.review()

    assert list(Book.objects.values_list("title", "sequel")) == [("Codex", None)]


def test_a_file_uploaded_since_stops_a_delete_and_is_shown_to_no_model(site, book):
    proposal = site.proposals.create(plan_of(ChangeOperation.delete("book", book.pk)))
    Book.objects.update(scan="mine.pdf")

    with pytest.raises(PlanError, match=r"changed since this was proposed: scan\."):
        site.accept(proposal)
    assert "mine.pdf" not in site.run("catalog_get", entity="book", id=book.pk)


def test_a_file_uploaded_since_stops_an_undo(site, book):
    add(site, book.shelf_id, "Bible")
    proposal = site.review()
    Book.objects.update(scan="mine.pdf")

    with pytest.raises(ProposalError, match=r"changed since this was applied: scan\."):
        site.undo(proposal)


def test_a_create_cannot_name_a_stored_id_even_where_fields_lists_it(site, use, book):
    use(LIBRARY.keys("shelf", fields=["id", "title"]))
    plan = plan_of(ChangeOperation.create("shelf", {"id": book.shelf_id, "title": "Mine"}))

    with pytest.raises(PlanError, match="has no field 'id'"):
        PlanApplier(site.scope).apply(plan)


def test_a_key_that_the_host_respells_does_not_write_over_a_stored_row(site, use):
    use(LIBRARY.but(room="library.Room"))
    Room.objects.create(code="A", title="Old")
    taken, free = (ChangeOperation.create("room", {"code": c, "title": "New"}) for c in "ab")

    with pytest.raises(PlanError, match="another room has the same code"):
        PlanApplier(site.scope).apply(plan_of(taken), allow_live=True)
    PlanApplier(site.scope).apply(plan_of(free), allow_live=True)

    assert dict(Room.objects.values_list("code", "title")) == {"A": "Old", "B": "New"}


def test_a_listed_field_that_is_not_editable_keeps_its_choices(site, use):
    use(LIBRARY.but(room={"model": "library.Room", "fields": ["code", "title", "floor"]}))
    plan = plan_of(ChangeOperation.create("room", {"code": "A", "title": "New", "floor": 7}))

    with pytest.raises(PlanError, match="Use one of: 0"):
        PlanApplier(site.scope).apply(plan, allow_live=True)


def test_a_decimal_may_come_as_a_json_number(site, book):
    change(site, book, price=19.9)
    site.review()

    assert Book.objects.get().price == Decimal("19.90")


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("price", 1.234),
        ("weight", "1e400"),
        ("weight", "NaN"),
        ("notes", float("inf")),
        ("due", "0001-01-01T00:00+14:00"),
        ("loan", "999999999 00:00:00"),
    ],
)
def test_a_value_that_cannot_be_stored_is_refused_when_proposed(site, book, column, value):
    assert change(site, book, **{column: value}).startswith(f"Refused: {column}")
