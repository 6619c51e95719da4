from io import BytesIO
from itertools import count
from zipfile import ZipFile

from lxml import etree, html
from PIL import Image as Pillow

from teachers_aid.course import Course, Lesson, Module, Question, Test
from teachers_aid.exchange import FORMATS
from teachers_aid.exchange.bundle import Bundle, Omissions
from teachers_aid.exchange.fitting import fitted
from teachers_aid.pictures.image import key_of, verified

_ids = count(1)


def _image():
    Pillow.new("RGB", (240, 90), "teal").save(stream := BytesIO(), "PNG")
    return verified(key_of(stream.getvalue()), stream.getvalue())


IMAGE = _image()
PICTURE = f"![A green sign](picture:{IMAGE.key})"


def ask(prompt, *options, type="multiple_choice", explanation="", feedback=None):
    """A key starts with a plus."""
    marked = tuple((text.removeprefix("+"), text.startswith("+")) for text in options)
    return Question(prompt, type, marked, explanation, feedback or {}, id=next(_ids))


def quiz(*questions, title="Fire test", pass_mark=None):
    return Test(title, questions, pass_mark, id=next(_ids))


def bank(*questions):
    return Course("Lab safety", tests=(quiz(*questions),), id=1)


def one_of_each():
    return (
        ask(
            "Where do we meet?",
            *("The canteen", "+The car park", "The roof"),
            explanation="It is clear of the building.",
            feedback={"The canteen": "That is indoors.", "The car park": "Yes, by the gate."},
        ),
        ask(
            "Which can burn?",
            *("+Paper", "Sand", "+Oil"),
            type="multiple_select",
            feedback={"Sand": "It smothers.", "Oil": "And it spreads."},
        ),
        ask("Lifts are safe in a fire.", "True", "+False", type="true_false"),
        ask("Which gas feeds a fire?", "+Oxygen", "+O2", type="short_answer"),
    )


BODY = f"""Walk, and do **not** run.

#### Signs

{PICTURE}

| Class | Fuel | Extinguisher | Colour of the label | Where it hangs |
| --- | --- | --- | --- | --- |
| A | Wood, paper and textiles | Water | Red | Every corridor |

Heat is $Q = m c \\Delta T$, and `a<b` is code.

```
if smoke and not alarm.is_ringing(building="north", floor=3, since="this morning"):
    alarm.ring()
```
"""


def whole_course(pass_mark=75):
    lessons = (Lesson("Exits", BODY, id=1), Lesson("Alarms", "Press the red button.", id=2))
    test = quiz(*one_of_each(), pass_mark=pass_mark)
    return Course("Lab safety", (Module("Fire", lessons, (test,), id=1),), id=1)


class Written:
    def __init__(self, format, course, **options):
        omitted = Omissions()
        images = {IMAGE.key: IMAGE}
        bundle = Bundle(fitted(course, omitted), "site", images=images, omitted=omitted, **options)
        self.data = FORMATS[format].write(bundle)
        self.name, self.omitted = f"export{FORMATS[format].suffix}", "\n".join(omitted.lines())

    @property
    def files(self):
        return files_in(self.data)

    def items(self):
        """Of a QTI package or a cartridge, without their namespace."""
        roots = (bare(data) for data in self.files.values() if b"<questestinterop" in data)
        return [item for root in roots for item in root.iter("item")]


def files_in(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def bare(data):
    root = etree.fromstring(data)
    for element in root.iter():
        element.tag = etree.QName(element).localname
    return root


def shown(written):
    """The words that a browser shows of this HTML."""
    return html.fragment_fromstring(written, create_parent=True).text_content()
