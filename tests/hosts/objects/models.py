# ruff: noqa: DJ008
"""Options as a JSON list of objects, each of which says whether it is right."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()
    choices = models.JSONField(
        default=list, help_text='As [{"text": "Paris", "is_correct": true, "feedback": ""}]'
    )
