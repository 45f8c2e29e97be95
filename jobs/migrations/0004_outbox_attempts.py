from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0003_plain_names"),
        ("sources", "0004_scan_requested_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="outboxevent",
            name="attempts",
            field=models.IntegerField(
                db_default=0, help_text="Counted before each, so that one that kills counts too."
            ),
        ),
        migrations.AddField(
            model_name="outboxevent",
            name="error",
            field=models.TextField(
                db_default="", help_text="Of the last attempt. Empty if the projector did not outlive it."
            ),
        ),
        migrations.AlterField(
            model_name="outboxevent",
            name="due_at",
            field=models.DateTimeField(
                help_text="For a lapse, which comes without any write, or for a retry.", null=True
            ),
        ),
        migrations.AddIndex(
            model_name="outboxevent",
            index=models.Index(condition=models.Q(("attempts__gt", 0)), fields=["job"], name="outbox_attempted"),
        ),
    ]
