from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("school", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="feedback",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="attempt",
            name="sitting",
            field=models.UUIDField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="option",
            name="feedback",
            field=models.TextField(
                blank=True, help_text="Shown to a learner who chose this option"
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                fields=("test", "learner", "sitting"), name="handed_in_once"
            ),
        ),
    ]
