import nh3
from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

register = template.Library()
_parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@register.filter
def markdown(text: str) -> SafeString:
    # Without images, opening a lesson makes no request to another site.
    return mark_safe(nh3.clean(_parser.render(text), tags=nh3.ALLOWED_TAGS - {"img"}))
