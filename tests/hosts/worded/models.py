# ruff: noqa: DJ008
"""Options in rows, with a key that is a word."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    text = models.TextField()
    # Nothing fills it, and the site may mark by it.
    tf_answer = models.BooleanField(default=False)


class Choice(models.Model):
    question = models.ForeignKey(Question, models.CASCADE)
    text = models.CharField(max_length=200)
    correct = models.CharField(max_length=3, choices=[("no", "No"), ("yes", "Yes")], default="no")


class Response(models.Model):
    choice = models.ForeignKey(Choice, models.CASCADE)
