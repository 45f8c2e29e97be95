from django.db import migrations

# Version 0.1.0 published a job whose title shows nothing. The next projector takes it down.
ANNOUNCE = "INSERT INTO jobs_outboxevent (job_id, created_at) SELECT id, now() FROM jobs_job WHERE title = ''"


class Migration(migrations.Migration):
    dependencies = [("jobs", "0004_outbox_attempts")]

    operations = [migrations.RunSQL(ANNOUNCE, migrations.RunSQL.noop)]
