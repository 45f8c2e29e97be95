import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Body",
            fields=[
                ("sha256", models.CharField(db_collation="C", max_length=64, primary_key=True, serialize=False)),
                ("size", models.PositiveIntegerField()),
                ("compressed", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "bodies",
            },
        ),
        migrations.CreateModel(
            name="DatabaseMode",
            fields=[
                ("only_row", models.BooleanField(default=True, primary_key=True, serialize=False)),
                ("mode", models.CharField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name="Host",
            fields=[
                ("name", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("robots", models.TextField(blank=True)),
                ("fetched_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="HostPace",
            fields=[
                ("name", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("next_at", models.DateTimeField()),
                ("paused_until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Incident",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("vendor", models.CharField(max_length=30)),
                ("opened_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ended_at", None)), fields=("vendor",), name="one_open_incident"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Occurrence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.TextField(db_collation="C")),
                (
                    "ref",
                    models.TextField(blank=True, help_text="What a request for this posting needs besides its id."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("expired", "Expired"), ("unknown", "Unknown")], max_length=10
                    ),
                ),
                ("strikes", models.PositiveSmallIntegerField(default=0)),
                ("first_seen_at", models.DateTimeField()),
                (
                    "backfill",
                    models.BooleanField(help_text="Found by its source's first scan, so its discovery is not news."),
                ),
                (
                    "last_seen_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Empty while it is on the board: the source's time then stands for it.",
                        null=True,
                    ),
                ),
                ("row_digest", models.BigIntegerField(blank=True, null=True)),
                (
                    "gist",
                    models.BigIntegerField(blank=True, help_text="A digest of its row's title and places.", null=True),
                ),
                (
                    "essence",
                    models.BigIntegerField(blank=True, help_text="Of those, and its text or requisition.", null=True),
                ),
                ("described", models.BooleanField(default=False, help_text="Its last list row had a description.")),
                ("detail_digest", models.BigIntegerField(blank=True, null=True)),
                (
                    "detail_at",
                    models.DateTimeField(blank=True, help_text="Empty when its detail page is wanted.", null=True),
                ),
                (
                    "unanswered_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="When a request for it last failed. Such postings wait their turn.",
                        null=True,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="occurrences",
                        to="sources.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "generation",
                    models.PositiveIntegerField(blank=True, help_text="A refused scan may take none.", null=True),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("committed", "Committed"),
                            ("quarantined", "Quarantined"),
                            ("partial", "Partial"),
                            ("failed", "Failed"),
                            ("stale", "Stale"),
                            ("refused", "Refused"),
                        ],
                        default="running",
                        max_length=12,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=30)),
                ("message", models.TextField(blank=True)),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("seen", models.PositiveIntegerField(default=0)),
                ("new", models.PositiveIntegerField(default=0)),
                ("changed", models.PositiveIntegerField(default=0)),
                ("struck", models.PositiveIntegerField(default=0)),
                ("expired", models.PositiveIntegerField(default=0)),
                ("reopened", models.PositiveIntegerField(default=0)),
                ("held", models.PositiveIntegerField(default=0)),
                (
                    "staged_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        help_text="Posting ids that were seen but not applied. They count for the age backstop alone.",
                        null=True,
                        size=None,
                    ),
                ),
                (
                    "struck_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), blank=True, null=True, size=None
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="scans",
                        to="sources.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Quarantine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("opened_at", models.DateTimeField()),
                ("asking", models.BooleanField(default=True, help_text="It waits for a person.")),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                ("reason", models.CharField(max_length=30)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="sources.source"
                    ),
                ),
                (
                    "scan",
                    models.ForeignKey(
                        help_text="The latest of them.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scans.scan",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "purpose",
                    models.CharField(
                        choices=[("list", "List"), ("detail", "Detail"), ("check", "Check"), ("robots", "Robots")],
                        max_length=10,
                    ),
                ),
                ("url", models.TextField()),
                ("request_body", models.TextField(blank=True)),
                ("fetched_at", models.DateTimeField()),
                ("elapsed_ms", models.PositiveIntegerField()),
                ("status", models.PositiveSmallIntegerField(help_text="0 when no whole answer came.")),
                ("error", models.TextField(blank=True)),
                (
                    "body",
                    models.ForeignKey(
                        blank=True,
                        help_text="After a 304, the body that it stands for.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="scans.body",
                    ),
                ),
                (
                    "scan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="snapshots", to="scans.scan"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "row",
                    models.PositiveIntegerField(
                        blank=True, help_text="Its place in the list; none for a detail.", null=True
                    ),
                ),
                ("adapter_version", models.PositiveSmallIntegerField()),
                ("fields", models.JSONField()),
                ("description", models.TextField(blank=True)),
                ("description_digest", models.BigIntegerField(blank=True, null=True)),
                (
                    "occurrence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="revisions", to="scans.occurrence"
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        help_text="None once pruned.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="scans.snapshot",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("absent", "Absent"),
                            ("unlisted", "Unlisted"),
                            ("reviewer", "Reviewer"),
                            ("age_backstop", "Age Backstop"),
                            ("source_retired", "Source Retired"),
                            ("reopened", "Reopened"),
                        ],
                        max_length=20,
                    ),
                ),
                ("confidence", models.PositiveSmallIntegerField()),
                ("evidence", models.TextField()),
                ("at", models.DateTimeField()),
                ("by", models.CharField(blank=True, max_length=200)),
                (
                    "occurrence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="verifications", to="scans.occurrence"
                    ),
                ),
                (
                    "scan",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="verifications",
                        to="scans.scan",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AppliedPage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("request_digest", models.BigIntegerField()),
                ("etag", models.TextField(blank=True)),
                ("last_modified", models.TextField(blank=True)),
                ("adapter_version", models.PositiveSmallIntegerField()),
                ("outline", models.BinaryField()),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="applied_pages",
                        to="sources.source",
                    ),
                ),
                ("body", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="scans.body")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("source", "request_digest"), name="applied_page_is_one")
                ],
            },
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("opened_at", models.DateTimeField()),
                ("asking", models.BooleanField(default=True, help_text="It waits for a person.")),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "held",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="Occurrences that are open and missing.",
                        size=None,
                    ),
                ),
                (
                    "returned",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "joined",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        blank=True,
                        default=list,
                        help_text="Held since it opened.",
                        size=None,
                    ),
                ),
                ("changed_at", models.DateTimeField(help_text="Since when scans have agreed on what is missing.")),
                (
                    "kept_until",
                    models.DateTimeField(blank=True, help_text="A person chose to leave them open.", null=True),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="sources.source"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ended_at", None)), fields=("source",), name="one_standing_hold"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Affected",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("recovered", models.BooleanField(default=False)),
                (
                    "withdraw_since",
                    models.DateTimeField(help_text="Set until its strikes since then are withdrawn.", null=True),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="sources.source"
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="affected",
                        to="scans.incident",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("incident", "source"), name="affected_once")],
            },
        ),
        migrations.AddIndex(
            model_name="occurrence",
            index=models.Index(
                condition=models.Q(("status", "expired"), _negated=True), fields=["source"], name="occurrence_open"
            ),
        ),
        migrations.AddIndex(
            model_name="occurrence",
            index=models.Index(
                condition=models.Q(models.Q(("status", "expired"), _negated=True), ("last_seen_at__isnull", False)),
                fields=["last_seen_at"],
                name="occurrence_missing",
            ),
        ),
        migrations.AddConstraint(
            model_name="occurrence",
            constraint=models.UniqueConstraint(fields=("source", "external_id"), name="occurrence_is_one_id"),
        ),
        migrations.AddConstraint(
            model_name="occurrence",
            constraint=models.CheckConstraint(
                condition=models.Q(("last_seen_at", None), ("status", "expired"), _negated=True),
                name="expired_occurrence_has_own_time",
            ),
        ),
        migrations.AddIndex(
            model_name="scan",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["started_at"], name="scan_recent"
            ),
        ),
        migrations.AddIndex(
            model_name="scan",
            index=models.Index(fields=["source", "started_at"], name="scan_history"),
        ),
        migrations.AddIndex(
            model_name="scan",
            index=models.Index(
                condition=models.Q(("state", "committed"), _negated=True),
                fields=["state", "id"],
                name="scan_not_committed",
            ),
        ),
        migrations.AddConstraint(
            model_name="quarantine",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("source",), name="one_standing_quarantine"
            ),
        ),
    ]
