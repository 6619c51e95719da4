from django.db import migrations, models

import teachers_aid.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("teachers_aid", "0005_read_in_the_run"),
    ]

    operations = [
        migrations.CreateModel(
            name="RateLimit",
            fields=[
                (
                    "key",
                    teachers_aid.models.fields.KeyField(
                        max_length=64, primary_key=True, serialize=False
                    ),
                ),
                ("opens_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
