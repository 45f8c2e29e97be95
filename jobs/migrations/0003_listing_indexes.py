import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_guards"),
        ("scans", "0002_guards"),
        ("sources", "0002_guards"),
    ]

    operations = [
        migrations.AlterField(
            model_name="searchdocument",
            name="company",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="sources.company",
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=models.Index(
                fields=["company"], include=("status", "level", "source_ids"), name="document_by_company"
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=models.Index(
                condition=models.Q(("status", "active"), ("yearly_pay__isnull", False)),
                fields=["yearly_pay"],
                name="document_pay",
            ),
        ),
        migrations.AddIndex(
            model_name="searchdocument",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("status", "active")), fields=["heading"], name="document_heading"
            ),
        ),
    ]
