# ruff: noqa: DJ008
"""A quiz site whose texts django-modeltranslation keeps in a column for each language."""

from django.db import models


class Quiz(models.Model):
    title = models.CharField(max_length=60)
    slug = models.SlugField(unique=True)
    is_published = models.BooleanField(default=False)


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    content = models.CharField(max_length=1000)


class Choice(models.Model):
    question = models.ForeignKey(Question, models.CASCADE)
    choice_text = models.CharField(max_length=1000)
    correct = models.BooleanField(default=False)
