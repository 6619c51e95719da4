"""Shaped like Educa: owners, a required subject, a field that numbers its rows, content behind a
generic foreign key, and nothing that hides a course."""

from django.conf import settings
from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import models


class OrderField(models.PositiveIntegerField):
    """Counts from 0 among the rows that agree in `within`."""

    def __init__(self, *args, within="", **kwargs):
        self.within = within
        super().__init__(*args, **kwargs)

    def pre_save(self, instance, add):
        if getattr(instance, self.attname) is None:
            siblings = self.model.objects.filter(**{self.within: getattr(instance, self.within)})
            last = siblings.aggregate(last=models.Max(self.attname))["last"]
            setattr(instance, self.attname, 0 if last is None else last + 1)
        return super().pre_save(instance, add)


class Subject(models.Model):
    title = models.CharField(max_length=200)
    slug = models.SlugField(max_length=200, unique=True)

    def __str__(self):
        return self.title


class Course(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    subject = models.ForeignKey(Subject, models.CASCADE, related_name="courses")
    title = models.CharField(max_length=200)
    slug = models.SlugField(max_length=200, unique=True)
    overview = models.TextField()
    created = models.DateTimeField(auto_now_add=True)
    students = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")

    def __str__(self):
        return self.title


class Module(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="modules")
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    order = OrderField(blank=True, within="course")

    class Meta:
        ordering = ["order"]

    def __str__(self):
        return self.title


class Content(models.Model):
    module = models.ForeignKey(Module, models.CASCADE, related_name="contents")
    content_type = models.ForeignKey(
        ContentType,
        models.CASCADE,
        related_name="+",
        limit_choices_to={"model__in": ("text", "video")},
    )
    object_id = models.PositiveIntegerField()
    item = GenericForeignKey("content_type", "object_id")
    order = OrderField(blank=True, within="module")

    class Meta:
        ordering = ["order"]

    def __str__(self):
        return f"Content {self.pk}"


class Item(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    title = models.CharField(max_length=250)
    updated = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True

    def __str__(self):
        return self.title


class Text(Item):
    content = models.TextField()


class Video(Item):
    url = models.URLField()


class Progress(models.Model):
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    content_type = models.ForeignKey(ContentType, models.CASCADE, related_name="+")
    object_id = models.CharField(max_length=40)
    item = GenericForeignKey()

    def __str__(self):
        return f"Progress {self.pk}"
