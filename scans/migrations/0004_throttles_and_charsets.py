from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scans", "0003_plain_names")]

    operations = [
        migrations.CreateModel(
            name="Quota",
            fields=[
                ("name", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("left", models.PositiveIntegerField(default=0)),
                ("renews_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Throttle",
            fields=[
                ("name", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("paused_until", models.DateTimeField(null=True)),
                (
                    "refusals",
                    models.PositiveSmallIntegerField(default=0, help_text="In a row, with no good answer between."),
                ),
                (
                    "slowdown",
                    models.FloatField(
                        default=1, help_text="How many times further apart requests go when the pause ends."
                    ),
                ),
            ],
        ),
        # A host that has asked for a pause still gets it.
        migrations.RunSQL(
            "INSERT INTO scans_throttle (name, paused_until, refusals, slowdown)"
            " SELECT name, paused_until, 0, 1 FROM scans_hostpace WHERE paused_until > now()",
            migrations.RunSQL.noop,
        ),
        migrations.RemoveField(model_name="hostpace", name="paused_until"),
        migrations.AddField(
            model_name="snapshot",
            name="charset",
            field=models.CharField(
                blank=True,
                db_default="",
                help_text="From the header, if the body cannot be read without it.",
                max_length=20,
            ),
        ),
    ]
