import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scans", "0009_packed_descriptions"),
        ("sources", "0009_listed_jobs"),
    ]

    operations = [
        migrations.CreateModel(
            name="Deferred",
            fields=[
                (
                    "occurrence",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="deferred",
                        serialize=False,
                        to="scans.occurrence",
                    ),
                ),
                ("level", models.CharField(max_length=12)),
                ("title", models.BigIntegerField(help_text="The key of its title, as its signature would have it.")),
                (
                    "address",
                    models.BigIntegerField(db_index=True, help_text="The key of its address, likewise.", null=True),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scans.snapshot",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deferred",
                        to="sources.source",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["source", "title"], name="deferred_block"),
                    models.Index(fields=["level"], name="deferred_level"),
                ],
            },
        ),
    ]
