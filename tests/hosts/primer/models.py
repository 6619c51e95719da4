"""A small site in its own words: a date that publishes, an owner behind a profile, questions
straight on a lesson, and cascades that the database does itself where Django can ask for that."""

from django.conf import settings
from django.db import models

CASCADE = getattr(models, "DB_CASCADE", models.CASCADE)
SET_NULL = getattr(models, "DB_SET_NULL", models.SET_NULL)


class Named(models.Model):
    class Meta:
        abstract = True

    def __str__(self):
        return f"{type(self).__name__} {self.pk}"


class Tutor(Named):
    account = models.OneToOneField(settings.AUTH_USER_MODEL, models.DO_NOTHING, related_name="+")


class Book(Named):
    tutor = models.ForeignKey(Tutor, CASCADE)
    caption = models.CharField(max_length=100, unique=True)
    published_at = models.DateTimeField(null=True, blank=True)


class Leaf(Named):
    book = models.ForeignKey(Book, CASCADE)
    caption = models.CharField(max_length=100)
    prose = models.TextField()
    see_also = models.ForeignKey("self", SET_NULL, null=True, blank=True)


class Riddle(Named):
    leaf = models.ForeignKey(Leaf, CASCADE)
    wording = models.TextField()


class Guess(Named):
    riddle = models.ForeignKey(Riddle, CASCADE)
    wording = models.CharField(max_length=200)
    correct = models.BooleanField(default=False)


class Bookmark(Named):
    reader = models.ForeignKey(settings.AUTH_USER_MODEL, models.DO_NOTHING, related_name="+")
    leaf = models.ForeignKey(Leaf, SET_NULL, null=True, related_name="+")


class Solution(Named):
    reader = models.ForeignKey(settings.AUTH_USER_MODEL, models.DO_NOTHING, related_name="+")
    guess = models.ForeignKey(Guess, CASCADE, related_name="+")
