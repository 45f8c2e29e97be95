import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ReviewTask",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("mass_expiry_suspected", "Mass expiry suspected"),
                            ("scan_quarantined", "Scan quarantined"),
                            ("duplicate_suspected", "Duplicate suspected"),
                            ("source_unreachable", "Source unreachable"),
                            ("vendor_incident", "Vendor incident"),
                        ],
                        max_length=30,
                    ),
                ),
                ("cause", models.CharField(max_length=100)),
                ("summary", models.TextField()),
                ("evidence", models.JSONField(help_text="What a decision would act on.")),
                ("stake", models.PositiveIntegerField(default=0, verbose_name="early-career jobs")),
                ("opened_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tasks",
                        to="sources.source",
                    ),
                ),
            ],
            options={
                "permissions": [("resolve_reviewtask", "Can resolve review tasks")],
            },
        ),
        migrations.CreateModel(
            name="ReviewDecision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("action", models.CharField(max_length=20)),
                ("by", models.CharField(max_length=200)),
                ("at", models.DateTimeField()),
                ("note", models.TextField(blank=True)),
                ("outcome", models.TextField()),
                ("evidence", models.JSONField(help_text="What the task showed at the time.")),
                ("effect", models.JSONField(blank=True, default=dict, help_text="What undoing it must reverse.")),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="reviews.reviewtask"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="reviewtask",
            index=models.Index(condition=models.Q(("closed_at", None)), fields=["-stake", "id"], name="task_queue"),
        ),
        migrations.AddConstraint(
            model_name="reviewtask",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at", None)), fields=("cause",), name="one_open_task_for_a_cause"
            ),
        ),
    ]
