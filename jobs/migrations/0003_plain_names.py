from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_guards"),
    ]

    operations = [
        migrations.RenameField(
            model_name="searchdocument",
            old_name="standing",
            new_name="order_digest",
        ),
        migrations.RenameField(
            model_name="searchdocument",
            old_name="marks",
            new_name="private_tokens",
        ),
        migrations.RenameIndex(
            model_name="change",
            new_name="change_reordered",
            old_name="change_moved",
        ),
        migrations.AlterField(
            model_name="searchdocument",
            name="redacted",
            field=models.JSONField(help_text="The facts that held a private token, without it."),
        ),
    ]
