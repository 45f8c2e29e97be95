from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("sources", "0002_guards")]

    operations = [
        migrations.RunSQL(
            "CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON jobs_override"
            " FOR EACH ROW EXECUTE FUNCTION refuse_change()",
            "DROP TRIGGER immutable ON jobs_override",
        )
    ]
