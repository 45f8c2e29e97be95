from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scans", "0010_deferred_postings"),
    ]

    operations = [
        migrations.AddField(
            model_name="scan",
            name="looks",
            field=models.PositiveIntegerField(
                db_default=0, default=0, help_text="At its board, since the scan before it."
            ),
        ),
        migrations.AddField(
            model_name="scan",
            name="prompt",
            field=models.CharField(
                blank=True,
                choices=[
                    ("asked", "Someone asked for it"),
                    ("due", "Its time had come"),
                    ("early_career", "A look showed a new early-career posting"),
                    ("new", "A look showed a new posting"),
                    ("changed", "A look showed a change"),
                ],
                db_default="",
                default="",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="scan",
            name="prompt_evidence",
            field=models.TextField(blank=True, db_default="", default="", help_text="What a look showed."),
        ),
    ]
