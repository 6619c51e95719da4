from django.apps import AppConfig
from django.core import checks
from django.utils.translation import gettext_lazy as _


class TeachersAidConfig(AppConfig):
    name = "teachers_aid"
    verbose_name = _("Teacher’s aid")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from teachers_aid.checks import check_settings

        checks.register(check_settings, "teachers_aid")
