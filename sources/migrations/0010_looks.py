from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0009_listed_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="checked_at",
            field=models.DateTimeField(blank=True, help_text="When a scan last made direct checks.", null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="fixed_interval",
            field=models.DurationField(blank=True, help_text="An operator's. It then gets no looks.", null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="last_look_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="look_error",
            field=models.TextField(blank=True, db_default="", default="", help_text="Why its last look failed."),
        ),
        migrations.AddField(
            model_name="source",
            name="look_every",
            field=models.DurationField(blank=True, help_text="Empty if it gets no looks between scans.", null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="looks",
            field=models.PositiveIntegerField(db_default=0, default=0, help_text="Since its last scan."),
        ),
        migrations.AddField(
            model_name="source",
            name="next_look_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="prompt",
            field=models.CharField(
                choices=[
                    ("asked", "Someone asked for it"),
                    ("due", "Its time had come"),
                    ("early_career", "A look showed a new early-career posting"),
                    ("new", "A look showed a new posting"),
                    ("changed", "A look showed a change"),
                ],
                db_default="due",
                default="due",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="prompt_evidence",
            field=models.TextField(blank=True, db_default="", default="", help_text="What a look showed."),
        ),
        migrations.AddField(
            model_name="source",
            name="scans_repaid_at",
            field=models.DateTimeField(
                blank=True, help_text="When the scans that looks brought forward no longer count against it.", null=True
            ),
        ),
    ]
