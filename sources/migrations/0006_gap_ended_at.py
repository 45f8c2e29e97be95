from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0005_ending_doubt"),
    ]

    operations = [
        migrations.RenameField(
            model_name="source",
            old_name="resumed_at",
            new_name="gap_ended_at",
        ),
        migrations.AlterField(
            model_name="source",
            name="gap_ended_at",
            field=models.DateTimeField(
                blank=True, help_text="When scans last began again after a long gap.", null=True
            ),
        ),
    ]
