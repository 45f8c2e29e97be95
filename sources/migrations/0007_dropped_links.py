from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0006_gap_ended_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="index_size",
            field=models.PositiveIntegerField(default=0, help_text="How many postings its site's index last named."),
        ),
        migrations.AddField(
            model_name="source",
            name="most_sitemaps",
            field=models.PositiveIntegerField(default=0, help_text="The most that its site has had at once."),
        ),
    ]
