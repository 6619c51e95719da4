import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tenant_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_name", models.CharField(max_length=255, verbose_name="author")),
                ("author_scope", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("title", models.CharField(max_length=255)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Mutex",
            fields=[
                ("name", models.CharField(max_length=255, primary_key=True, serialize=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="AppliedPlan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tenant_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_name", models.CharField(max_length=255, verbose_name="author")),
                ("author_scope", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("plan_id", models.CharField(max_length=100)),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("plan_id", "tenant_key"), name="teachers_aid_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tenant_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_name", models.CharField(max_length=255, verbose_name="author")),
                ("author_scope", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("plan_id", models.CharField(max_length=100)),
                ("summary", models.TextField(blank=True, verbose_name="summary")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("drafting", "Drafting"),
                            ("pending", "Pending"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("applied", "Applied"),
                        ],
                        default="pending",
                        max_length=16,
                        verbose_name="status",
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("needs_action", models.JSONField(default=list)),
                ("coverage", models.JSONField(blank=True, null=True)),
                ("approved_digest", models.CharField(blank=True, max_length=64)),
                (
                    "approved_by",
                    models.CharField(blank=True, max_length=255, verbose_name="approved by"),
                ),
                (
                    "approved_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="approved"),
                ),
                ("applied_at", models.DateTimeField(blank=True, null=True, verbose_name="applied")),
                (
                    "undoes",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="teachers_aid.proposal",
                    ),
                ),
            ],
            options={
                "verbose_name": "proposal",
                "verbose_name_plural": "proposals",
                "ordering": ["-pk"],
                "permissions": [("approve_proposal", "Can approve and apply proposal")],
                "default_permissions": ("add", "view"),
            },
        ),
        migrations.CreateModel(
            name="Delegation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tenant_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_name", models.CharField(max_length=255, verbose_name="author")),
                ("author_scope", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                (
                    "parent_session",
                    models.CharField(db_index=True, max_length=255, verbose_name="conversation"),
                ),
                (
                    "tainted_by",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("run_data", "Run data"),
                            ("attachment", "An attachment"),
                            ("host", "Something that the parent assistant read"),
                            ("earlier_turn", "Another turn of the conversation"),
                        ],
                        max_length=16,
                        verbose_name="tainted by",
                    ),
                ),
                ("calls", models.JSONField(default=list)),
                ("outcome", models.TextField(blank=True, verbose_name="outcome")),
                ("closed_at", models.DateTimeField(blank=True, null=True, verbose_name="closed")),
                (
                    "proposal",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="delegation",
                        to="teachers_aid.proposal",
                        verbose_name="proposal",
                    ),
                ),
            ],
            options={
                "verbose_name": "delegation",
                "verbose_name_plural": "delegations",
                "ordering": ["-pk"],
                "default_permissions": ("view",),
            },
        ),
        migrations.CreateModel(
            name="ProposalEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("actor_key", models.CharField(blank=True, max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("action", models.CharField(max_length=32)),
                ("detail", models.TextField(blank=True)),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="teachers_aid.proposal",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ProposalSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("record", models.JSONField()),
                (
                    "proposal",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="source",
                        to="teachers_aid.proposal",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tenant_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_name", models.CharField(max_length=255, verbose_name="author")),
                ("author_scope", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("import", "Import"),
                            ("revise", "Update"),
                            ("chat", "Chat"),
                            ("rewrite", "Rewrite"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("planned", "Not started"),
                            ("going", "Working"),
                            ("done", "Done"),
                            ("failed", "Stopped"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="planned",
                        max_length=16,
                    ),
                ),
                ("title", models.CharField(max_length=255)),
                ("brief", models.TextField(blank=True)),
                ("options", models.JSONField(default=dict)),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("messages", models.JSONField(default=list)),
                ("reply", models.TextField(blank=True)),
                ("notices", models.JSONField(default=list)),
                ("error", models.TextField(blank=True)),
                ("lease", models.CharField(blank=True, max_length=32)),
                ("lease_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "conversation",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="teachers_aid.conversation",
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="teachers_aid.proposal",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SectionResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tenant_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_key", models.CharField(blank=True, db_index=True, max_length=255)),
                ("author_name", models.CharField(max_length=255, verbose_name="author")),
                ("author_scope", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("run_key", models.CharField(max_length=64)),
                ("section_key", models.CharField(max_length=64)),
                ("result", models.JSONField()),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("run_key", "section_key"), name="teachers_aid_section"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("mime_type", models.TextField()),
                ("data", models.BinaryField()),
                ("document", models.JSONField(blank=True, null=True)),
                ("has_questions", models.BooleanField(default=False)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="teachers_aid.run",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="CourseSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("course_key", models.CharField(db_index=True, max_length=255)),
                ("series", models.CharField(max_length=64)),
                ("version", models.PositiveIntegerField()),
                ("record", models.JSONField()),
                (
                    "applied",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="teachers_aid.appliedplan",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("course_key", "series", "version"),
                        name="teachers_aid_source_version",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ProposedOperation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=100)),
                ("item", models.CharField(max_length=100)),
                ("data", models.JSONField()),
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("open", "Not looked at"),
                            ("kept", "Kept"),
                            ("dropped", "Dropped"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("dropped_with", models.CharField(blank=True, max_length=100)),
                ("result_id", models.JSONField(blank=True, null=True)),
                ("after", models.JSONField(blank=True, null=True)),
                (
                    "needs",
                    models.ManyToManyField(
                        related_name="needed_by", to="teachers_aid.proposedoperation"
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="operations",
                        to="teachers_aid.proposal",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["proposal", "item"], name="teachers_aid_operation_item")
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("proposal", "key"), name="teachers_aid_operation_key"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredCitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(max_length=255)),
                ("row_id", models.CharField(max_length=255)),
                ("source", models.TextField()),
                ("location", models.TextField()),
                ("quote", models.TextField()),
                (
                    "applied",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="teachers_aid.appliedplan",
                    ),
                ),
                (
                    "replaced_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replaced_citations",
                        to="teachers_aid.appliedplan",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["model", "row_id"], name="teachers_aid_cited_row")
                ],
            },
        ),
    ]
