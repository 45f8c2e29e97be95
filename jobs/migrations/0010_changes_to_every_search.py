from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0009_former_documents")]

    operations = [
        migrations.AddField(
            model_name="change",
            name="to_every_search",
            field=models.BooleanField(db_default=False, help_text="Its job's former documents were pruned."),
        ),
    ]
