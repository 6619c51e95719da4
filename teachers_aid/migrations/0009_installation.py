import uuid
from typing import Any

from django.db import migrations, models


def make_key(apps: Any, schema_editor: Any) -> None:
    apps.get_model("teachers_aid", "Installation").objects.using(
        schema_editor.connection.alias
    ).create(pk=1)


class Migration(migrations.Migration):
    dependencies = [
        ("teachers_aid", "0008_pictures"),
    ]

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4)),
            ],
            options={"default_permissions": ()},
        ),
        # So that an export only reads.
        migrations.RunPython(make_key, migrations.RunPython.noop),
    ]
