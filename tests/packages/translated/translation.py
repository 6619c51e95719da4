from modeltranslation.translator import TranslationOptions, register

from tests.packages.translated.models import Choice, Question, Quiz


@register(Quiz)
class QuizTexts(TranslationOptions):
    fields = ("title", "slug")


@register(Question)
class QuestionTexts(TranslationOptions):
    fields = ("content",)
    required_languages = ("en",)


@register(Choice)
class ChoiceTexts(TranslationOptions):
    fields = ("choice_text",)
