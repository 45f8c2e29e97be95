import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0005_withdraw_untitled"),
        ("scans", "0006_dropped_links"),
        ("sources", "0007_dropped_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="searchdocument",
            name="experience_years",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="searchdocument",
            name="family",
            field=models.BigIntegerField(help_text="A digest of its company, level and role.", null=True),
        ),
        migrations.AddField(
            model_name="searchdocument",
            name="latitudes",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.FloatField(), db_default=[], help_text="Of the centres of its cities.", size=None
            ),
        ),
        migrations.AddField(
            model_name="searchdocument",
            name="longitudes",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), db_default=[], size=None),
        ),
        migrations.AlterField(
            model_name="searchdocument",
            name="facets",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), help_text='What it is counted under, such as "country:CA".', size=None
            ),
        ),
        migrations.AlterField(
            model_name="searchdocument",
            name="tags",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(),
                help_text="Its facets without case or accents, and where it is, for filters.",
                size=None,
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=models.Index(condition=models.Q(("status", "active")), fields=["family"], name="document_family"),
        ),
    ]
