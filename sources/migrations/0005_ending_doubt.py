from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0004_scan_requested_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="last_doubt",
            field=models.TextField(blank=True, help_text="Why the last success was unproven."),
        ),
        migrations.AddField(
            model_name="source",
            name="odd_row_candidates",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text="For each row that has no id of its own, the occurrences that it could be.",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="tried_before_gap_at",
            field=models.DateTimeField(blank=True, help_text="The last scan before that gap.", null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="unproven_scans",
            field=models.PositiveIntegerField(default=0, help_text="Successes in a row that proved no absence."),
        ),
    ]
