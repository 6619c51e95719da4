# ruff: noqa: DJ008
"""Four required options in columns, and a key that names one of them."""

from django.db import models


class Course(models.Model):
    course_name = models.CharField(max_length=50)
    show_correct_answers = models.BooleanField(default=False)


class Question(models.Model):
    course = models.ForeignKey(Course, models.CASCADE)
    marks = models.PositiveIntegerField(default=1)
    question = models.CharField(max_length=600)
    option1 = models.CharField(max_length=200)
    option2 = models.CharField(max_length=200)
    option3 = models.CharField(max_length=200)
    option4 = models.CharField(max_length=200)
    answer = models.CharField(max_length=200, choices=[(f"Option{n}",) * 2 for n in range(1, 5)])


class Result(models.Model):
    course = models.ForeignKey(Course, models.CASCADE)
    marks = models.PositiveIntegerField(default=0)
