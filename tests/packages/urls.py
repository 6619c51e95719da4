from django.urls import include, path

from tests.urls import urlpatterns as usual

urlpatterns = [
    *usual,
    path("cms/", include("wagtail.admin.urls")),
    path("", include("wagtail.urls")),
]
