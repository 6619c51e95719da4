from base64 import b64encode
from io import BytesIO

from django.core.files.storage import InMemoryStorage
from PIL import Image as Pillow

from teachers_aid import ChangeOperation, ChangePlan, Proposals
from teachers_aid.pictures.image import key_of, verified
from teachers_aid.pictures.links import shown_in


def drawn(colour, kind="PNG", size=(200, 100), **options):
    Pillow.new("RGB", size, colour).save(stream := BytesIO(), kind, **options)
    return stream.getvalue()


def image(colour, kind="PNG"):
    data = drawn(colour, kind)
    return verified(key_of(data), data)


def link(picture, description="The valve"):
    return f"![{description}](picture:{picture.key})"


def embedded(colour, description):
    return f"![{description}](data:image/png;base64,{b64encode(drawn(colour)).decode()})"


def lesson_plan(site, *pictures):
    body = "\n\n".join(["Look.", *map(link, pictures)])
    values = {"module_id": site.module.pk, "title": "Valves", "body": body}
    plan = ChangePlan([ChangeOperation.create("lesson", values, "l")])
    plan.pictures = {picture.key: picture for picture in pictures}
    return plan


def sign_off(scope, plan):
    proposals = Proposals(scope)
    proposal = proposals.create(plan) if isinstance(plan, ChangePlan) else plan
    proposals.approve(proposal.pk, proposal.digest)
    proposals.apply(proposal.pk)
    return proposals.find(proposal.pk)


class Media:
    def __init__(self, root):
        self.root = root

    @property
    def files(self):
        return sorted(path for path in self.root.rglob("*") if path.is_file())

    def colours(self, text):
        """Of the pictures that a learner gets who opens this text."""
        paths = (self.root / each.address.removeprefix("/media/") for each in shown_in(text))
        names = {(255, 0, 0): "red", (0, 0, 255): "blue", (0, 128, 0): "green"}
        return [names[Pillow.open(BytesIO(path.read_bytes())).getpixel((0, 0))] for path in paths]


class Signing(InMemoryStorage):
    def url(self, name):
        return f"https://bucket.example/{name}?X-Amz-Expires=3600&X-Amz-Signature=abc"
