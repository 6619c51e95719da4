# ruff: noqa: DJ008
"""Options as a JSON list of texts, and a key that counts from 0."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()
    options = models.JSONField(default=list)
    correct_index = models.PositiveSmallIntegerField()
    explanation = models.TextField(blank=True)


class Response(models.Model):
    question = models.ForeignKey(Question, models.CASCADE)
    chosen_index = models.PositiveSmallIntegerField()
