from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]

    operations = [
        migrations.RunSQL(
            [
                """
                CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN
                    RAISE restrict_violation USING MESSAGE = TG_TABLE_NAME || ' is immutable: ' || TG_OP || ' refused';
                END $$
                """,
                "CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON sources_policydecision"
                " FOR EACH ROW EXECUTE FUNCTION refuse_change()",
            ],
            "DROP FUNCTION refuse_change CASCADE",
        )
    ]
