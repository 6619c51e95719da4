import json
from base64 import b64encode

import pytest
from django.core.files.storage import FileSystemStorage
from django.db import transaction
from PIL.PngImagePlugin import PngInfo

from teachers_aid import ChangeOperation, ChangePlan, PlanApplier, Proposals
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.course import CourseReader, images_of
from teachers_aid.errors import PlanError
from teachers_aid.models import StoredPicture
from teachers_aid.pictures.image import key_of
from teachers_aid.plan import digest_of
from teachers_aid.runs.pruning import prune
from tests.hosts.school import models as school
from tests.pictures.support import drawn, image, lesson_plan, link, sign_off
from tests.support import plan_of

RED, BLUE = image("red"), image("blue")


def body():
    return school.Lesson.objects.get(title="Valves").body


def test_pictures_travel_through_json_a_proposal_and_prune_and_are_written_at_apply(
    scope, site, media
):
    plan = ChangePlan.from_dict(json.loads(json.dumps(lesson_plan(site, RED, BLUE).to_dict())))
    proposal = Proposals(scope).create(plan)
    prune(0)
    assert media.files == []

    sign_off(scope, proposal)
    prune(0)

    assert media.colours(body()) == ["red", "blue"]
    assert ChangePlan.from_dict(proposal.plan.to_dict()).pictures == plan.pictures


def test_a_name_cannot_be_worked_out_from_the_picture(scope, site, media):
    names = set()
    for _ in range(2):
        with transaction.atomic():
            PlanApplier(scope).apply(lesson_plan(site, RED))
            names.add(StoredPicture.objects.get().name)
            transaction.set_rollback(True)

    assert len(names) == 2


def test_other_pixels_give_another_digest(site):
    digests = (digest_of(lesson_plan(site, each).operations) for each in (RED, BLUE, RED))

    assert len(set(digests)) == 2


def with_comment():
    (info := PngInfo()).add_text("Author", "Ada")
    return drawn("red", pnginfo=info)


@pytest.mark.parametrize(
    ("data", "key", "cause"),
    [
        (BLUE.data, RED.key, "not those that its key stands for"),
        (b"<svg onload='alert(1)'/>", "", "not a PNG"),
        (RED.data + b"<script>", "", "nothing else"),
        (drawn("red", "JPEG") + b"<script>\xff\xd9", "", "nothing else"),
        (drawn("red", "JPEG", comment="Ada"), "", "nothing else"),
        (with_comment(), "", "nothing else"),
        (RED.data[:50] + bytes(20) + RED.data[70:], "", "damaged"),
        (drawn("red", size=(1601, 1)), "", "1,600 pixels"),
    ],
    ids=range(8),
)
def test_a_picture_in_json_is_checked_again(data, key, cause):
    picture = {"key": key or key_of(data), "data": b64encode(data).decode()}

    with pytest.raises(PlanError, match=f"picture 1: .*{cause}"):
        ChangePlan.from_dict({"operations": [], "pictures": [picture]})


def test_a_photo_passes_that_check():
    assert image("red", "JPEG").mime_type == "image/jpeg"


def test_a_plan_that_lacks_its_picture_is_refused(scope, site, media):
    plan = lesson_plan(site, RED)
    plan.pictures.clear()

    for attempt in (Proposals(scope).create, PlanApplier(scope).apply):
        with pytest.raises(PlanError, match="Neither the plan nor the site has it"):
            attempt(plan)


def test_a_plan_is_not_applied_where_its_links_would_be_broken(scope, site):
    with pytest.raises(PlanError, match="MEDIA_ROOT"):
        PlanApplier(scope).apply(lesson_plan(site, RED))


@pytest.mark.parametrize(
    "failing",
    ["teachers_aid.apply.applier.store_citations", "teachers_aid.proposals.service.store_results"],
)
def test_a_failed_apply_leaves_no_file(scope, site, media, monkeypatch, failing):
    monkeypatch.setattr(failing, lambda *arguments: 1 / (len(media.files) - 2))

    with pytest.raises(ZeroDivisionError):
        sign_off(scope, lesson_plan(site, RED, BLUE))

    assert media.files == []


def test_a_storage_that_fills_up_stops_the_apply(scope, site, media, monkeypatch):
    save = FileSystemStorage._save

    def fill_up(storage, name, content):
        save(storage, name, content)
        if len(media.files) == 2:
            raise OSError("No space left on device")
        return name

    monkeypatch.setattr(FileSystemStorage, "_save", fill_up)
    with pytest.raises(PlanError, match="No space left"):
        PlanApplier(scope).apply(lesson_plan(site, RED, BLUE))

    assert (media.files, school.Lesson.objects.count()) == ([], 1)


def test_prune_removes_what_an_apply_that_never_committed_left_and_no_other_sites_files(
    scope, site, media, settings
):
    with transaction.atomic():
        PlanApplier(scope).apply(lesson_plan(site, BLUE))
        transaction.set_rollback(True)
    PlanApplier(scope).apply(lesson_plan(site, RED))
    own, settings.SECRET_KEY = settings.SECRET_KEY, "another site"
    assert prune(0)["picture_files"] == 0

    settings.SECRET_KEY = own

    assert prune(30)["picture_files"] == 1
    assert (len(media.files), media.colours(body())) == (1, ["red"])


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_a_stored_lesson_gives_its_pictures_by_key(scope, site, media, configure, markup):
    configure(lesson={"markup": {"body": markup}})
    id = PlanApplier(scope).apply(lesson_plan(site, RED))["l"]
    own = {
        "markdown": "\n\n![Map](/static/map.png)",
        "html": '<p><img src="/static/map.png" alt="Map"></p>',
    }
    school.Lesson.objects.filter(pk=id).update(body=body() + own[markup])

    [lesson] = CourseReader(ScopedRows(get_catalog(), scope)).lessons([id])

    assert lesson.body == f"Look.\n\n{link(RED)}\n\n![Map](/static/map.png)"
    assert list(images_of(scope, [each.key for each in lesson.pictures])) == [RED]


@pytest.mark.parametrize("is_copied", [False, True])
def test_an_undo_brings_the_same_address_back(scope, site, media, is_copied):
    id = PlanApplier(scope).apply(lesson_plan(site, RED))["l"]
    was = body()
    if is_copied:
        StoredPicture.objects.update(tenant_key="another school")
    applied = sign_off(scope, plan_of(ChangeOperation.update("lesson", id, {"body": "Gone."})))

    sign_off(scope, Proposals(scope).undo(applied.pk))

    assert (body(), len(media.files)) == (was, 1)


def test_another_tenants_picture_cannot_be_named(scope, site, media):
    PlanApplier(scope).apply(lesson_plan(site, RED))
    StoredPicture.objects.update(tenant_key="another school")
    update = ChangeOperation.update("lesson", site.lesson.pk, {"body": link(RED)})

    assert list(images_of(scope, [RED.key])) == []
    with pytest.raises(PlanError, match="Neither the plan nor the site has it"):
        PlanApplier(scope).apply(plan_of(update))
