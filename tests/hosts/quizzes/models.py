"""Shaped like django-quiz: quizzes and no course, an inverted flag, and several kinds of question
in tables of their own."""

import re

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models


class Category(models.Model):
    category = models.CharField(max_length=250, unique=True)

    def __str__(self):
        return self.category


class Quiz(models.Model):
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    title = models.CharField(max_length=60)
    description = models.TextField(blank=True)
    url = models.SlugField(max_length=60)
    category = models.ForeignKey(Category, models.CASCADE, null=True, blank=True)
    pass_mark = models.SmallIntegerField(blank=True, default=0)
    draft = models.BooleanField(blank=True, default=False)

    def __str__(self):
        return self.title

    def save(self, force_insert=False, force_update=False, *args, **kwargs):
        self.url = re.sub(r"\s+", "-", self.url).lower()
        if self.pass_mark > 100:
            raise ValidationError(f"{self.pass_mark} is above 100")
        super().save(*args, force_insert=force_insert, force_update=force_update, **kwargs)


class Question(models.Model):
    quiz = models.ManyToManyField(Quiz, blank=True)
    category = models.ForeignKey(Category, models.CASCADE, null=True, blank=True)
    figure = models.FileField(blank=True)
    content = models.CharField(max_length=1000)
    explanation = models.TextField(max_length=2000, blank=True)

    class Meta:
        ordering = ["category"]

    def __str__(self):
        return self.content


class MCQuestion(Question):
    answer_order = models.CharField(max_length=30, blank=True, choices=[("none", "None")])


class TF_Question(Question):
    correct = models.BooleanField(default=False)


class Answer(models.Model):
    question = models.ForeignKey(MCQuestion, models.CASCADE)
    content = models.CharField(max_length=1000)
    correct = models.BooleanField(default=False)

    def __str__(self):
        return self.content


class Sitting(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    user_answers = models.TextField(default="{}")

    def __str__(self):
        return f"Sitting {self.pk}"
