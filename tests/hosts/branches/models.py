"""A site with a tenant column, and learners' responses for run data."""

from django.db import models


class Branch(models.Model):
    name = models.CharField(max_length=50)

    def __str__(self):
        return self.name


class Workshop(models.Model):
    branch = models.ForeignKey(Branch, models.CASCADE, null=True)
    title = models.CharField(max_length=100)
    is_published = models.BooleanField(default=False)

    def __str__(self):
        return self.title


class Response(models.Model):
    workshop = models.ForeignKey(Workshop, models.CASCADE)
    learner_name = models.CharField(max_length=100)
    passed = models.BooleanField(default=False)
    text = models.TextField()

    def __str__(self):
        return self.learner_name
