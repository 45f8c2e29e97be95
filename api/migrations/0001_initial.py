from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Allowance",
            fields=[
                ("client", models.TextField(primary_key=True, serialize=False)),
                ("ends_at", models.DateTimeField()),
                ("used", models.BigIntegerField()),
            ],
        ),
    ]
