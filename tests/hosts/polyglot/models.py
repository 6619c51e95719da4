# ruff: noqa: DJ008
"""Titles kept as JSON by language, in a JSON field and in a text column."""

import json

from django.db import models


class Course(models.Model):
    title = models.JSONField(default=dict)
    slug = models.SlugField(unique=True)
    is_published = models.BooleanField(default=False)


class Lesson(models.Model):
    course = models.ForeignKey(Course, models.CASCADE)
    title = models.CharField(max_length=60, default="{}")
    body = models.TextField()

    def title_in(self, language):
        return json.loads(self.title)[language]
