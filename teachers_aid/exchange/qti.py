"""A QTI 1.2 package for Canvas: a quiz for each test."""

from __future__ import annotations

from teachers_aid import markup
from teachers_aid.course import Test
from teachers_aid.exchange.assessment import Item, assessment
from teachers_aid.exchange.bundle import Bundle, label_of
from teachers_aid.exchange.hypertext import Hypertext
from teachers_aid.exchange.package import Package, maker, xml

_SETTINGS = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_CANVAS = maker("http://canvas.instructure.com/xsd/cccv1p0")


def write(bundle: Bundle) -> bytes:
    package = Package()
    for test in bundle.course.all_tests():
        ident, hypertext = bundle.ident(test), Hypertext(bundle)
        items = (Item(bundle, hypertext, question).element() for question in test.questions)
        # At the root, a picture's path is the same from the file as from the package.
        quiz = package.add(ident, "imsqti_xmlv1p2", f"{ident}.xml", assessment(test, ident, items))
        path = f"{ident}/assessment_meta.xml"
        package.add(f"{ident}_meta", _SETTINGS, path, _settings(test, ident), linked=True)
        package.needs(quiz, f"{ident}_meta")
        package.add_images(quiz, hypertext.images)
    return package.zipped(bundle.ident(bundle.course), "IMS Content", "1.1.3")


def _settings(test: Test, ident: str) -> bytes:
    settings = {
        "title": label_of(test),
        "description": markup.plain_to_html(test.summary),
        "shuffle_answers": "false",
        "quiz_type": "assignment",
        "points_possible": str(len(test.questions)),
        # It arrives unpublished.
        "available": "false",
    }
    return xml(_CANVAS.quiz(*(_CANVAS(k, v) for k, v in settings.items()), identifier=ident))
