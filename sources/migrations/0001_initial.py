import datetime

import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Company",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(allow_unicode=True, max_length=220, unique=True)),
                ("name", models.CharField(max_length=200)),
                (
                    "name_is_guess",
                    models.BooleanField(default=False, help_text="Made from a token; the board may correct it."),
                ),
                (
                    "renamed",
                    models.BooleanField(default=False, help_text="It was never a company of its own, only this slug."),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        help_text="Set on a former slug.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="former",
                        to="sources.company",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "companies",
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("vendor", models.CharField(max_length=30)),
                ("token", models.CharField(max_length=320)),
                ("key", models.CharField(help_text="Equal for every spelling of the token.", max_length=640)),
                ("host", models.CharField(blank=True, max_length=255)),
                (
                    "discovered_from",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        help_text="Keys of pages that led here.",
                        size=None,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("error", "Error"),
                            ("paused", "Paused"),
                            ("retired", "Retired"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("fetch_until", models.DateTimeField(blank=True, null=True)),
                ("ignore_robots_until", models.DateTimeField(blank=True, null=True)),
                ("publish_until", models.DateTimeField(blank=True, null=True)),
                ("describe_until", models.DateTimeField(blank=True, null=True)),
                ("apply_until", models.DateTimeField(blank=True, null=True)),
                ("generation", models.PositiveIntegerField(default=0, help_text="Only the newest walk may commit.")),
                ("lease_until", models.DateTimeField(blank=True, null=True)),
                ("next_scan_at", models.DateTimeField()),
                ("interval", models.DurationField(default=datetime.timedelta(seconds=3600))),
                ("cost", models.PositiveIntegerField(default=0, help_text="List requests in the last whole walk.")),
                (
                    "sighted_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="The last sighting of every posting that has no time of its own.",
                        null=True,
                    ),
                ),
                (
                    "read_with",
                    models.CharField(blank=True, help_text="Adapter and rule versions last applied.", max_length=30),
                ),
                ("verified", models.BooleanField(default=False, help_text="The board is known to exist.")),
                (
                    "employer",
                    models.TextField(blank=True, help_text="The name that the board last gave, if it gives one."),
                ),
                ("healthy", models.BooleanField(default=False, help_text="Its last scan committed, and lost little.")),
                (
                    "turned_bad_at",
                    models.DateTimeField(blank=True, help_text="When it last stopped being healthy.", null=True),
                ),
                (
                    "awaited",
                    models.BooleanField(default=False, help_text="A move from another board waits for its scan."),
                ),
                (
                    "kept_unreachable",
                    models.BooleanField(default=False, help_text="A reviewer knows, and is not asked again."),
                ),
                ("last_success_at", models.DateTimeField(blank=True, null=True)),
                ("consecutive_failures", models.PositiveIntegerField(default=0)),
                (
                    "failing_since",
                    models.DateTimeField(
                        blank=True, help_text="Start of the current run of scans that did not commit.", null=True
                    ),
                ),
                (
                    "resumed_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="When scans began again after a long gap, until one reads the whole board.",
                        null=True,
                    ),
                ),
                ("last_error", models.TextField(blank=True)),
                ("last_error_at", models.DateTimeField(blank=True, null=True)),
                (
                    "company",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="sources", to="sources.company"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PolicyDecision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("acquisition", "Acquisition"),
                            ("redistribution", "Redistribution"),
                            ("robots_exemption", "Robots Exemption"),
                        ],
                        max_length=20,
                    ),
                ),
                ("allowed", models.BooleanField()),
                ("descriptions", models.BooleanField(default=False, help_text="Redistribution covers descriptions.")),
                ("apply", models.BooleanField(default=False, help_text="Redistribution covers the apply hand-off.")),
                ("reason", models.TextField()),
                ("decided_by", models.CharField(max_length=200)),
                ("decided_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "supersedes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="superseded_by",
                        to="sources.policydecision",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="sources.source"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("vendor", "key"), name="source_is_one_board"),
        ),
        migrations.AddConstraint(
            model_name="policydecision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("supersedes", None)),
                fields=("source", "kind"),
                name="policy_has_one_first_decision",
            ),
        ),
        migrations.AddConstraint(
            model_name="policydecision",
            constraint=models.CheckConstraint(
                condition=models.Q(("allowed", False), ("expires_at__isnull", False), _connector="OR"),
                name="policy_permission_expires",
            ),
        ),
    ]
