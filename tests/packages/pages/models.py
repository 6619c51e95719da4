"""Courses as Wagtail pages, with questions in plain models."""

from django.db import models
from django.http import HttpResponse
from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.models import Page


class CourseIndexPage(Page):
    subpage_types = ["CoursePage"]


class CoursePage(Page):
    intro = RichTextField(blank=True)

    parent_page_types = ["CourseIndexPage"]
    content_panels = [*Page.content_panels, "intro"]


class ModulePage(Page):
    parent_page_types = ["CoursePage"]


class LessonPage(Page):
    body = StreamField(
        [
            ("heading", blocks.CharBlock()),
            ("paragraph", blocks.RichTextBlock()),
            ("video", blocks.URLBlock()),
        ],
        blank=True,
    )

    parent_page_types = ["ModulePage"]
    content_panels = [*Page.content_panels, "body"]

    def serve(self, request):
        return HttpResponse(str(self.body))


class QuizPage(Page):
    parent_page_types = ["ModulePage"]


class NotePage(Page):
    pass


class Question(models.Model):  # noqa: DJ008
    quiz = models.ForeignKey(QuizPage, models.CASCADE)
    text = models.TextField()


class Choice(models.Model):  # noqa: DJ008
    question = models.ForeignKey(Question, models.CASCADE)
    text = models.CharField(max_length=200)
    is_correct = models.BooleanField(default=False)
