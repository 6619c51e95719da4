from django.urls import path

from school import views

app_name = "school"
urlpatterns = [
    path("", views.home, name="home"),
    path("courses/<slug:slug>/", views.course, name="course"),
    path("courses/<slug:slug>/enrol/", views.enrol, name="enrol"),
    path("lessons/<int:pk>/", views.lesson, name="lesson"),
    path("tests/<int:pk>/", views.take_test, name="test"),
    path("results/", views.results, name="results"),
    path("media/<path:path>", views.media),
    path("attempts/<int:pk>/", views.attempt, name="attempt"),
]
