from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scans", "0005_ending_doubt"),
    ]

    operations = [
        migrations.AddField(
            model_name="occurrence",
            name="dropped_at",
            field=models.DateTimeField(
                blank=True,
                help_text="Since when its site's index, read whole, has had room for it and lacked it.",
                null=True,
            ),
        ),
    ]
