"""Shaped like SkyLearn: a required lookup, slugs from a signal, no modules, no flag on a course,
and multi-table questions that are linked to quizzes many-to-many."""

import uuid

from django.conf import settings
from django.db import models
from django.db.models.signals import post_save, pre_save
from django.dispatch import receiver
from django.utils.text import slugify


class Program(models.Model):
    title = models.CharField(max_length=150, unique=True)

    def __str__(self):
        return self.title


class Course(models.Model):
    slug = models.SlugField(unique=True, blank=True)
    title = models.CharField(max_length=200)
    code = models.CharField(max_length=200, unique=True)
    summary = models.TextField(max_length=200)
    program = models.ForeignKey(Program, models.CASCADE)
    level = models.CharField(max_length=25, choices=[("BA", "Bachelor"), ("MA", "Master")])

    def __str__(self):
        return self.title


class Lecture(models.Model):
    course = models.ForeignKey(Course, models.CASCADE)
    name = models.CharField(max_length=100)
    slug = models.SlugField(unique=True, blank=True)
    notes = models.TextField()
    homework = models.ForeignKey("Quiz", models.RESTRICT, null=True, blank=True, related_name="+")
    follows = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    handout = models.FileField(blank=True)
    position = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self):
        return self.name

    def save(self, *args, **kwargs):
        self.slug = self.slug or slugify(self.name)
        if self.position is None:
            last = self.course.lecture_set.aggregate(last=models.Max("position"))["last"]
            self.position = (last or 0) + 10
        super().save(*args, **kwargs)


class Quiz(models.Model):
    course = models.ForeignKey(Course, models.CASCADE)
    title = models.CharField(max_length=60)
    slug = models.SlugField(unique=True, blank=True)
    pass_mark = models.SmallIntegerField(default=50)
    draft = models.BooleanField(default=False)
    timestamp = models.DateTimeField(auto_now=True)

    def __str__(self):
        return self.title


class Question(models.Model):
    quiz = models.ManyToManyField(Quiz, blank=True)
    content = models.CharField(max_length=1000)
    explanation = models.TextField(max_length=2000, blank=True)

    def __str__(self):
        return self.content


class MCQuestion(Question):
    choice_order = models.CharField(max_length=30, blank=True, choices=[("random", "Random")])


class EssayQuestion(Question):
    pass


class Choice(models.Model):
    question = models.ForeignKey(MCQuestion, models.CASCADE)
    choice_text = models.CharField(max_length=1000)
    correct = models.BooleanField(default=False)

    def __str__(self):
        return self.choice_text


class Sitting(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    quiz = models.ForeignKey(Quiz, models.CASCADE)
    user_answers = models.TextField(default="{}")

    def __str__(self):
        return f"Sitting {self.pk}"


class ActivityLog(models.Model):
    message = models.TextField()

    def __str__(self):
        return self.message


@receiver(pre_save, sender=Course)
@receiver(pre_save, sender=Quiz)
def fill_slug(sender, instance, **kwargs):
    if not instance.slug:
        slug = f"c-{slugify(instance.title)}"[:40]
        taken = sender.objects.filter(slug=slug).exists()
        instance.slug = f"{slug}-{uuid.uuid4().hex[:4]}" if taken else slug


@receiver(post_save, sender=Course)
def log_course(instance, created, **kwargs):
    if created:
        ActivityLog.objects.create(message=f"{instance} was created.")
