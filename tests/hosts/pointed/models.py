# ruff: noqa: DJ008
"""A key that is a foreign key to an option, which is not served."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()
    correct_choice = models.ForeignKey("Choice", models.SET_NULL, null=True, related_name="+")


class Choice(models.Model):
    question = models.ForeignKey(Question, models.CASCADE)
    text = models.CharField(max_length=200)
