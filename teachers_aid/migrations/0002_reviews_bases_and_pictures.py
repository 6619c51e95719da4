import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from teachers_aid.models.fields import JSONField, KeyField
from teachers_aid.models.workspace import run_kinds


class Migration(migrations.Migration):
    dependencies = [
        ("teachers_aid", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeletedRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", KeyField(max_length=100)),
                ("entity", models.CharField(max_length=255)),
                ("row_id", JSONField()),
                ("is_unlinked", models.BooleanField(default=False)),
                ("values", JSONField()),
                ("hidden", JSONField()),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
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
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ProposedPicture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", KeyField(max_length=32)),
                ("mime_type", models.CharField(max_length=32)),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="RateLimit",
            fields=[
                (
                    "key",
                    KeyField(max_length=64, primary_key=True, serialize=False),
                ),
                ("opens_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="StoredPicture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tenant_key", KeyField(blank=True, max_length=255)),
                ("key", KeyField(db_index=True, max_length=32)),
                ("name", KeyField(db_index=True, max_length=255)),
                ("address", models.TextField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            "mutex", "held_at", models.DateTimeField(default=django.utils.timezone.now)
        ),
        migrations.AddField("proposal", "changed_in", models.PositiveIntegerField(default=1)),
        migrations.AddField("proposal", "is_named", models.BooleanField(default=True)),
        migrations.AddField("proposal", "is_undone", models.BooleanField(default=False)),
        migrations.AddField("proposal", "is_withdrawn", models.BooleanField(default=False)),
        migrations.AddField("proposalevent", "along", JSONField(default=list)),
        migrations.AddField("proposalevent", "before", JSONField(blank=True, null=True)),
        migrations.AddField("proposalevent", "by_person", models.BooleanField(default=True)),
        migrations.AddField("proposalevent", "item", KeyField(blank=True, max_length=100)),
        migrations.AddField("proposalevent", "version", models.PositiveIntegerField(default=0)),
        migrations.AddField("proposedoperation", "left_out", models.BooleanField(default=False)),
        migrations.AddField("run", "is_read", models.BooleanField(default=True)),
        migrations.AddField("storedcitation", "passage", models.TextField(blank=True, null=True)),
        migrations.AddField("upload", "sheet", JSONField(blank=True, null=True)),
        migrations.AlterField(
            "appliedplan", "author_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField("appliedplan", "author_scope", JSONField()),
        migrations.AlterField("appliedplan", "plan_id", KeyField(max_length=100)),
        migrations.AlterField(
            "appliedplan", "tenant_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField(
            "conversation", "author_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField("conversation", "author_scope", JSONField()),
        migrations.AlterField(
            "conversation", "tenant_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField(
            "coursesource", "course_key", KeyField(db_index=True, max_length=255)
        ),
        migrations.AlterField("coursesource", "record", JSONField()),
        migrations.AlterField("coursesource", "series", KeyField(max_length=64)),
        migrations.AlterField(
            "delegation", "author_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField("delegation", "author_scope", JSONField()),
        migrations.AlterField("delegation", "calls", JSONField(default=list)),
        migrations.AlterField(
            "delegation",
            "parent_session",
            KeyField(db_index=True, max_length=255, verbose_name="conversation"),
        ),
        migrations.AlterField(
            "delegation", "tenant_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField(
            "mutex", "name", KeyField(max_length=255, primary_key=True, serialize=False)
        ),
        migrations.AlterField(
            "proposal", "author_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField("proposal", "author_scope", JSONField()),
        migrations.AlterField("proposal", "coverage", JSONField(blank=True, null=True)),
        migrations.AlterField("proposal", "needs_action", JSONField(default=list)),
        migrations.AlterField("proposal", "plan_id", KeyField(max_length=100)),
        migrations.AlterField(
            "proposal", "tenant_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField("proposalevent", "actor_key", KeyField(blank=True, max_length=255)),
        migrations.AlterField("proposalsource", "record", JSONField()),
        migrations.AlterField("proposedoperation", "after", JSONField(blank=True, null=True)),
        migrations.AlterField("proposedoperation", "data", JSONField()),
        migrations.AlterField(
            "proposedoperation", "dropped_with", KeyField(blank=True, max_length=100)
        ),
        migrations.AlterField("proposedoperation", "item", KeyField(max_length=100)),
        migrations.AlterField("proposedoperation", "key", KeyField(max_length=100)),
        migrations.AlterField("proposedoperation", "result_id", JSONField(blank=True, null=True)),
        migrations.AlterField(
            "run", "author_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField("run", "author_scope", JSONField()),
        migrations.AlterField("run", "kind", models.CharField(choices=run_kinds, max_length=16)),
        migrations.AlterField("run", "messages", JSONField(default=list)),
        migrations.AlterField("run", "notices", JSONField(default=list)),
        migrations.AlterField("run", "options", JSONField(default=dict)),
        migrations.AlterField(
            "run", "tenant_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField(
            "sectionresult", "author_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField("sectionresult", "author_scope", JSONField()),
        migrations.AlterField("sectionresult", "result", JSONField()),
        migrations.AlterField("sectionresult", "run_key", KeyField(max_length=64)),
        migrations.AlterField("sectionresult", "section_key", KeyField(max_length=64)),
        migrations.AlterField(
            "sectionresult", "tenant_key", KeyField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField("storedcitation", "row_id", KeyField(max_length=255)),
        migrations.AlterField("upload", "document", JSONField(blank=True, null=True)),
        migrations.AddIndex(
            model_name="proposalevent",
            index=models.Index(fields=["proposal", "version"], name="teachers_aid_event_version"),
        ),
        migrations.AddField(
            "deletedrow",
            "applied",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deleted_rows",
                to="teachers_aid.appliedplan",
            ),
        ),
        migrations.AddField(
            "proposedpicture",
            "proposal",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pictures",
                to="teachers_aid.proposal",
            ),
        ),
        migrations.AddConstraint(
            model_name="proposedpicture",
            constraint=models.UniqueConstraint(
                fields=("proposal", "key"), name="teachers_aid_picture_key"
            ),
        ),
    ]
