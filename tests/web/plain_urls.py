from django.urls import include, path

urlpatterns = [path("teach/", include("teachers_aid.web.urls"))]
