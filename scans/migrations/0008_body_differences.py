import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scans", "0007_listed_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="appliedpage",
            name="outline_changes",
            field=models.BinaryField(
                help_text="The present outline's differences from the stored one, which is costly to write again.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="body",
            name="base",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="scans.body",
            ),
        ),
        migrations.AddField(
            model_name="body",
            name="version",
            field=models.PositiveSmallIntegerField(
                db_default=0, help_text="Changes since its page was last stored whole."
            ),
        ),
        migrations.AlterField(
            model_name="body",
            name="compressed",
            field=models.BinaryField(help_text="All of the bytes, or their differences from the base."),
        ),
        migrations.AddIndex(
            model_name="body",
            index=models.Index(condition=models.Q(("base__isnull", False)), fields=["base"], name="body_with_a_base"),
        ),
    ]
