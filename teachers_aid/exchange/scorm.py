"""SCORM 1.2: one page that holds the whole course, and the script that plays it."""

from __future__ import annotations

import html
import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.template import Context, Engine
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from teachers_aid.course import Lesson, Question, Test
from teachers_aid.course.values import Part
from teachers_aid.errors import ExportError
from teachers_aid.exchange.bundle import Bundle, label_of, without_pictures
from teachers_aid.exchange.hypertext import Hypertext, in_pieces, is_right_to_left, with_formulas
from teachers_aid.exchange.mathml import as_mathml
from teachers_aid.exchange.package import maker, zipped
from teachers_aid.exchange.selection import refused

_PLAYER = Path(__file__).parent / "player"
_ADL = "http://www.adlnet.org/xsd/adlcp_rootv1p2"
# A learning system may keep only 4,096 characters of progress: a sixth of one for a page, and up
# to four for a test's score.
_ROOM = 4_000
_TOO_LARGE = _("This course has more tests than SCORM 1.2 can remember. Export it in parts.")
# What scrolls sideways on a phone must be within a keyboard's reach.
_TAGS = {
    "<table>": '<div class="wide" tabindex="0"><table>',
    "</table>": "</table></div>",
    "<pre>": '<pre tabindex="0" dir="ltr">',
}
_FENCED = re.compile(r"(?:<br>)?```[\w+#-]*<br>(.*?)<br>```(?:<br>)?")
_TICKED = re.compile(r"`[^`]+`")


def write(bundle: Bundle) -> bytes:
    pages, course = _Pages(bundle), bundle.course
    chapters = [(module, [pages.of(part) for part in parts]) for module, parts in bundle.chapters()]
    if len(pages.order) / 6 + 4 * len(list(course.all_tests())) > _ROOM:
        raise refused(ExportError, _TOO_LARGE)
    # Progress is kept by position, so it counts only in a package with these same parts.
    edition = sha256(ascii(pages.order).encode()).hexdigest()[:8]
    # Not the site's own engine, whose settings must not reach the package.
    engine = Engine([str(_PLAYER)], libraries={"i18n": "django.templatetags.i18n"})
    context = Context({"course": course, "chapters": chapters, "edition": edition}, use_l10n=False)
    files = {"index.html": engine.get_template("index.html").render(context).encode()}
    files |= {name: (_PLAYER / name).read_bytes() for name in ("lms.js", "player.js", "player.css")}
    files |= {path: image.data for path, image in pages.hypertext.images.items()}
    return zipped(_manifest(bundle, list(files)), files)


def _manifest(bundle: Bundle, paths: list[str]) -> Any:
    """It names no mastery score, by which a learning system would overrule each test's own."""
    make = maker("http://www.imsproject.org/xsd/imscp_rootv1p1p2", adlcp=_ADL)
    title = label_of(bundle.course)
    item = make.item(make.title(title), identifier="item", identifierref="player")
    player = make.resource(
        *(make.file(href=path) for path in paths),
        {f"{{{_ADL}}}scormtype": "sco"},
        identifier="player",
        type="webcontent",
        href="index.html",
    )
    return make.manifest(
        make.metadata(make.schema("ADL SCORM"), make.schemaversion("1.2")),
        make.organizations(
            make.organization(make.title(title), item, identifier="course"), default="course"
        ),
        make.resources(player),
        identifier=bundle.ident(bundle.course),
        version="1",
    )


def _with_code(written: str) -> str:
    """In code, `$a.$b` is no formula. Single backticks stay, as a question may be about them."""

    def words(escaped: str, is_code: bool) -> str:
        return escaped if is_code else _TICKED.sub(r"<code>\g<0></code>", escaped)

    return in_pieces(_FENCED.sub(r"<pre>\1</pre>", written), words)


class _Pages:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self.hypertext = bundle, Hypertext(bundle)
        self.order: list[Any] = []

    def of(self, part: Lesson | Test) -> dict[str, Any]:
        page: dict[str, Any] = {"part": part, "number": len(self.order)}
        if isinstance(part, Lesson):
            self.order.append(part.id)
            return page | {"body": self._shown(self.hypertext.body(part), part)}
        self.order.append([(question.id, question.options) for question in part.questions])
        return page | {"questions": list(map(self._question, part.questions))}

    def _question(self, question: Question) -> dict[str, Any]:
        def shown(text: str) -> SafeString:
            return self._shown(_with_code(self.hypertext.text(text, question)), question)

        inputs = {"multiple_select": "checkbox", "short_answer": "text"}
        options = [
            {"text": shown(text), "is_key": is_key, "told": shown(question.feedback.get(text, ""))}
            for text, is_key in question.options
        ]
        return {
            "input": inputs.get(question.type, "radio"),
            "is_right_to_left": is_right_to_left(question.prompt),
            "prompt": shown(question.prompt),
            "options": options,
            "accepted": json.dumps(list(map(without_pictures, question.correct))),
            "explanation": shown(question.explanation),
        }

    def _shown(self, written: str, about: Part | Question) -> SafeString:
        def draw(latex: str, stands_alone: bool) -> str | None:
            if (drawn := as_mathml(latex, stands_alone)) is None:
                self._bundle.omitted.add(
                    _("Some formulas are shown as typed, in LaTeX: %(names)s."), about
                )
            return drawn

        def tag(each: str) -> str:
            if each.startswith("<img") and ' alt="' not in each:
                return f'<img alt="{html.escape(str(_("Picture")))}"{each[4:]}'
            # Following a link must not close the course.
            return each.replace("<a ", '<a target="_blank" ', 1) if each[:3] == "<a " else each

        tagged = in_pieces(written, lambda words, _is_code: words, lambda t: _TAGS.get(t) or tag(t))
        return mark_safe(with_formulas(tagged, draw))
