import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scans", "0008_body_differences"),
        ("sources", "0009_listed_jobs"),
    ]

    operations = [
        migrations.CreateModel(
            name="TextSample",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="sources.source",
                    ),
                ),
                ("compressed", models.BinaryField()),
            ],
            options={"default_permissions": ()},
        ),
        migrations.AddField(
            model_name="revision",
            name="packed_description",
            field=models.BinaryField(help_text="Its differences from its snapshot's body.", null=True),
        ),
        migrations.AddField(
            model_name="revision",
            name="rests_on_sample",
            field=models.BooleanField(db_default=False, help_text="They are from its source's sample instead."),
        ),
        migrations.AlterField(
            model_name="revision",
            name="description",
            field=models.TextField(blank=True, help_text="Empty if it is packed. Read either with `texts_of`."),
        ),
        migrations.RunSQL(
            "CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON scans_textsample"
            " FOR EACH ROW EXECUTE FUNCTION refuse_change()",
            "DROP TRIGGER immutable ON scans_textsample",
        ),
        migrations.RunSQL("ALTER TABLE scans_textsample ALTER compressed SET STORAGE EXTERNAL", migrations.RunSQL.noop),
        # Most revisions are just past the usual 2 KB, where a part of each would move to a second table and its index.
        migrations.RunSQL("ALTER TABLE scans_revision SET (toast_tuple_target = 4080)", migrations.RunSQL.noop),
    ]
