from django.contrib import admin

from school import models
from teachers_aid.admin import export


class Inline(admin.TabularInline):  # type: ignore[type-arg]
    extra = 0


class CurriculumCourseInline(Inline):
    model = models.CurriculumCourse


class ModuleInline(Inline):
    model = models.Module
    show_change_link = True


class LessonInline(Inline):
    model = models.Lesson
    fields = ["title", "order"]
    show_change_link = True


class QuestionInline(Inline):
    model = models.Question
    fields = ["prompt", "type", "order"]
    show_change_link = True


class OptionInline(Inline):
    model = models.Option


class AnswerInline(Inline):
    model = models.Answer
    readonly_fields = ["question", "text", "is_correct", "feedback"]
    max_num = 0


admin.site.register(
    models.Curriculum, list_display=["title", "is_published"], inlines=[CurriculumCourseInline]
)
admin.site.register(
    models.Course,
    list_display=["title", "is_published"],
    list_editable=["is_published"],
    prepopulated_fields={"slug": ["title"]},
    search_fields=["title"],
    inlines=[ModuleInline],
    actions=[export],
)
admin.site.register(
    models.Module, list_display=["title", "course"], list_filter=["course"], inlines=[LessonInline]
)
admin.site.register(
    models.Lesson,
    list_display=["title", "module"],
    list_filter=["module__course"],
    search_fields=["title", "body"],
)
admin.site.register(
    models.Test,
    list_display=["title", "id", "course", "module", "lesson"],
    list_select_related=["course", "module", "lesson"],
    inlines=[QuestionInline],
    actions=[export],
)
admin.site.register(
    models.Question,
    list_display=["prompt", "test", "type"],
    list_select_related=["test"],
    search_fields=["prompt"],
    inlines=[OptionInline],
)
admin.site.register(models.Enrolment, list_display=["learner", "course", "created_at"])
admin.site.register(
    models.Attempt,
    list_display=["__str__", "learner", "test", "score", "passed"],
    inlines=[AnswerInline],
)
