from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("scans", "0001_initial"), ("sources", "0002_guards")]

    operations = [
        *(
            migrations.RunSQL(
                f"CREATE TRIGGER immutable BEFORE UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION refuse_change()",
                f"DROP TRIGGER immutable ON {table}",
            )
            for table in ("scans_body", "scans_snapshot", "scans_revision", "scans_verification")
        ),
        # Bodies are compressed already, and a host's pace is not worth a write to the log.
        migrations.RunSQL("ALTER TABLE scans_body ALTER compressed SET STORAGE EXTERNAL", migrations.RunSQL.noop),
        migrations.RunSQL("ALTER TABLE scans_revision ALTER description SET STORAGE MAIN", migrations.RunSQL.noop),
        migrations.RunSQL("ALTER TABLE scans_hostpace SET UNLOGGED", migrations.RunSQL.noop),
    ]
