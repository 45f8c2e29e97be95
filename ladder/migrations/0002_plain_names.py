from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladder", "0001_initial"),
    ]

    operations = [
        migrations.RenameModel(
            old_name="Tally",
            new_name="HourlyCount",
        ),
        migrations.RemoveConstraint(
            model_name="hourlycount",
            name="tally_is_one",
        ),
        migrations.AddConstraint(
            model_name="hourlycount",
            constraint=models.UniqueConstraint(fields=("hour", "name"), name="hourly_count_is_one"),
        ),
    ]
