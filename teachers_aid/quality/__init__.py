"""Checks that need no model: fair questions, citations and faithful rewrites."""

from teachers_aid.quality.duplicates import QuestionIndex
from teachers_aid.quality.finding import Finding
from teachers_aid.quality.language import check_language
from teachers_aid.quality.ordering import order_options
from teachers_aid.quality.questions import check_explanation, check_question
from teachers_aid.quality.quotes import QuoteIndex, Support
from teachers_aid.quality.rewrite import check_rewrite
from teachers_aid.quality.search import PassageIndex
from teachers_aid.quality.support import find_quote, find_support

__all__ = [
    "Finding",
    "PassageIndex",
    "QuestionIndex",
    "QuoteIndex",
    "Support",
    "check_explanation",
    "check_language",
    "check_question",
    "check_rewrite",
    "find_quote",
    "find_support",
    "order_options",
]
