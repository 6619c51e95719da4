from typing import Any

from django.db import migrations, models

import teachers_aid.models.fields
import teachers_aid.models.workspace


def mark_sheets(apps: Any, schema_editor: Any) -> None:
    uploads = apps.get_model("teachers_aid", "Upload").objects.using(schema_editor.connection.alias)
    uploads.filter(has_questions=True).update(sheet={"unread": True})


class Migration(migrations.Migration):
    dependencies = [("teachers_aid", "0004_true_record")]

    operations = [
        migrations.AddField("run", "is_read", models.BooleanField(default=True)),
        migrations.AlterField(
            "run",
            "kind",
            models.CharField(choices=teachers_aid.models.workspace.run_kinds, max_length=16),
        ),
        migrations.AddField(
            "upload", "sheet", teachers_aid.models.fields.JSONField(blank=True, null=True)
        ),
        migrations.RunPython(mark_sheets, hints={"model_name": "upload"}),
        migrations.RemoveField("upload", "has_questions"),
    ]
