from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path


@login_required
def home(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    return HttpResponse("<!doctype html><title>Teacher’s aid</title><h1>Teacher’s aid</h1>")


app_name = "teachers_aid"
urlpatterns = [
    path("", home, name="home"),
    path("proposals/", home, name="proposals"),
    path("proposals/<int:id>/", home, name="review"),
]
