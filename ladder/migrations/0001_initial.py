from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="NewJob",
            fields=[],
            options={
                "verbose_name": "newly published job",
                "proxy": True,
                "default_permissions": (),
                "indexes": [],
                "constraints": [],
            },
            bases=("jobs.job",),
        ),
        migrations.CreateModel(
            name="SilentSource",
            fields=[],
            options={
                "proxy": True,
                "default_permissions": (),
                "indexes": [],
                "constraints": [],
            },
            bases=("sources.source",),
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("target", models.BigIntegerField(help_text="A digest of its URL, which may hold a password.")),
                ("cause", models.CharField(max_length=100)),
                ("sent_at", models.DateTimeField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("cause", "target"), name="notice_is_sent_once")],
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("hour", models.DateTimeField()),
                (
                    "name",
                    models.CharField(help_text="A scan's state, or `opened` or `closed` for jobs.", max_length=20),
                ),
                ("count", models.PositiveIntegerField()),
                (
                    "last_change",
                    models.BigIntegerField(help_text="The latest entry of the change feed that it counts.", null=True),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("hour", "name"), name="tally_is_one")],
            },
        ),
    ]
