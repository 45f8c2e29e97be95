from django.db import migrations

# Django adds these for LIKE. A hash is compared byte by byte, so its ordinary index serves that already.
INDEXES = (
    "scans_body_sha256_ea5ee9eb_like",
    "scans_snapshot_body_id_7cd985c7_like",
    "scans_appliedpage_body_id_43e59d9b_like",
)


class Migration(migrations.Migration):
    dependencies = [("scans", "0011_looks")]

    operations = [migrations.RunSQL(f"DROP INDEX IF EXISTS {name}", migrations.RunSQL.noop) for name in INDEXES]
