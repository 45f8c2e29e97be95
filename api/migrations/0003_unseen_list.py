import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0002_guards"),
    ]

    operations = [
        migrations.CreateModel(
            name="UnseenList",
            fields=[
                ("digest", models.BigIntegerField(primary_key=True, serialize=False)),
                ("job_ids", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ("used_at", models.DateTimeField()),
            ],
        ),
    ]
