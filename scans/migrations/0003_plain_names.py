from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scans", "0002_guards"),
        ("sources", "0003_plain_names"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="hold",
            name="one_standing_hold",
        ),
        migrations.RemoveConstraint(
            model_name="quarantine",
            name="one_standing_quarantine",
        ),
        migrations.RenameField(
            model_name="hold",
            old_name="asking",
            new_name="needs_review",
        ),
        migrations.RenameField(
            model_name="occurrence",
            old_name="essence",
            new_name="content_digest",
        ),
        migrations.RenameField(
            model_name="occurrence",
            old_name="gist",
            new_name="title_place_digest",
        ),
        migrations.RenameField(
            model_name="quarantine",
            old_name="asking",
            new_name="needs_review",
        ),
        migrations.AddConstraint(
            model_name="hold",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("source",), name="one_current_hold"
            ),
        ),
        migrations.AddConstraint(
            model_name="quarantine",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("source",), name="one_current_quarantine"
            ),
        ),
    ]
