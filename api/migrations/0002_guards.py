from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("api", "0001_initial")]

    # A count is written for every request, and none is worth a wait for the disk.
    operations = [migrations.RunSQL("ALTER TABLE api_allowance SET UNLOGGED", "ALTER TABLE api_allowance SET LOGGED")]
