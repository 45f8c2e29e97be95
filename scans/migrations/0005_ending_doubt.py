import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scans", "0004_throttles_and_charsets"),
    ]

    operations = [
        migrations.CreateModel(
            name="HeldCheck",
            fields=[
                (
                    "occurrence",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="held_check",
                        serialize=False,
                        to="scans.occurrence",
                    ),
                ),
                (
                    "answer",
                    models.CharField(
                        choices=[
                            ("gone", "gone"),
                            ("unlisted", "unlisted"),
                            ("still_there", "still there"),
                            ("stale", "page is up"),
                            ("unconfirmed", "not believed"),
                            ("none", "no answer"),
                        ],
                        help_text="The latest.",
                        max_length=12,
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "gone_count",
                    models.PositiveIntegerField(
                        default=0, help_text="Times called gone or unlisted since it was seen."
                    ),
                ),
                ("gone_since", models.DateTimeField(blank=True, help_text="The first of those times.", null=True)),
            ],
        ),
        migrations.AddField(
            model_name="hold",
            name="from_checks",
            field=models.BooleanField(default=False, help_text="Direct checks tripped the breaker, not the list."),
        ),
        migrations.AddField(
            model_name="hold",
            name="kept",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                blank=True,
                default=list,
                help_text="Kept by a person, so no check expires them.",
                size=None,
            ),
        ),
        migrations.RunSQL("UPDATE scans_hold SET kept = held WHERE kept_until IS NOT NULL", migrations.RunSQL.noop),
    ]
