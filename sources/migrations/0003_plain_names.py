from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0002_guards"),
    ]

    operations = [
        migrations.RenameField(
            model_name="source",
            old_name="awaited",
            new_name="awaited_by_move",
        ),
    ]
