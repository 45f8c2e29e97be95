from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("identity", "0001_initial"), ("sources", "0002_guards")]

    operations = [
        migrations.RunSQL(
            "CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON identity_identitydecision"
            " FOR EACH ROW EXECUTE FUNCTION refuse_change()",
            "DROP TRIGGER immutable ON identity_identitydecision",
        )
    ]
