"""A site with conditional rules, a shelf for homeless books, and fields of many types."""

from django.db import models
from django.db.models.functions import Lower


class Titled(models.Model):
    title = models.CharField(max_length=50)

    class Meta:
        abstract = True

    def __str__(self):
        return self.title


class Shelf(Titled):
    is_published = models.BooleanField(default=False)


class Room(Titled):
    code = models.CharField(primary_key=True, max_length=5)
    floor = models.IntegerField(choices=[(0, "Ground")], default=0, editable=False)

    def save(self, *args, **kwargs):
        self.code = self.code.upper()
        super().save(*args, **kwargs)


class Book(Titled):
    shelf = models.ForeignKey(Shelf, models.SET_DEFAULT, default=1)
    sequel = models.ForeignKey("self", models.SET_NULL, null=True, blank=True)
    featured = models.BooleanField(default=False)
    scan = models.FileField(blank=True)
    price = models.DecimalField(max_digits=5, decimal_places=2, default=0)
    weight = models.FloatField(default=0)
    due = models.DateTimeField(null=True, blank=True)
    loan = models.DurationField(null=True, blank=True)
    notes = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["shelf"], condition=models.Q(featured=True), name="library_one_featured"
            ),
            models.UniqueConstraint(Lower("title").desc(), "shelf", name="library_book_title"),
        ]


class Subject(Titled):
    """Kept as django-treebeard keeps a tree."""

    path = models.CharField(max_length=255, unique=True)
    depth = models.PositiveIntegerField()
    numchild = models.PositiveIntegerField(default=0)
