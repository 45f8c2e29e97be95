"""Putting a backup in the place of a database's contents, in one transaction."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from api.changes import LEAP
from ladder.alerts import restoring as alerts
from ladder.backups import restrictions
from ladder.backups.archive import Archive
from ladder.backups.database import LANDMARK, Database, error_summary
from ladder.backups.saving import back_up, new_path
from ladder.services.schema import refuse_newer
from sources.errors import Refusal

BEGIN = "BEGIN; SET client_min_messages = error;"
# pg_restore's own --clean would leave the tables that a later migration added.
DROP_ALL = """
    DO $$ DECLARE command text; BEGIN
        FOR command IN
            SELECT format('DROP TABLE IF EXISTS public.%I CASCADE', tablename) FROM pg_tables
            WHERE schemaname = 'public' AND tableowner = current_user
            UNION ALL
            SELECT format('DROP ROUTINE IF EXISTS %s CASCADE', oid::regprocedure) FROM pg_proc
            WHERE pronamespace = 'public'::regnamespace AND pg_get_userbyid(proowner) = current_user
                AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
        LOOP EXECUTE command; END LOOP;
    END $$;
"""
# Readers may hold cursors from after the backup. If those numbers were given out again, they would skip what the new
# entries say. The clock is the one thing that a restore does not turn back, and this stays within a cursor's 18 digits.
END = f"""
    SELECT setval(feed, greatest(nextval(feed), floor(extract(epoch FROM clock_timestamp()))::bigint * {LEAP}))
    FROM pg_get_serial_sequence('public.jobs_change', 'id') AS feed;
    ANALYZE;
    COMMIT;
"""


def restore(database: Database, path: Path, *, replace: bool) -> Path | None:
    """Gives the backup that was made of what the database held before, if it held anything.

    Sources that the database had restricted since stay switched off until `carrying.reapply_restrictions` has run.
    """
    archive = Archive(path, database.programs)
    archive.check()
    refuse_newer(str(path), archive.migrations(), MigrationLoader(None))
    if (tables := database.tables()) and LANDMARK not in tables:
        raise Refusal("The database holds tables that are not Ladder's. Restore into an empty one.")
    if (occupied := database.holds_data()) and not replace:
        raise Refusal("The database is not empty. Add --replace to back it up and then put this backup in its place.")
    database.require_alone()
    before = back_up(database, new_path(occasion="before-restore")) if occupied else None
    load(database, archive)
    return before


def load(database: Database, archive: Archive) -> None:
    """COMMIT is sent only after the whole archive, so whichever process dies, PostgreSQL rolls back."""
    opening = BEGIN + alerts.BEFORE_LOADING
    closing = alerts.after_loading(timezone.now())
    if database.tables() >= restrictions.READS:
        opening += restrictions.BEFORE_LOADING
        closing += restrictions.AFTER_LOADING
    opening += DROP_ALL
    closing += END
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "bufsize": 0}
    psql = database.client("psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", **streams)
    assert psql.stdin
    assert psql.stderr
    sent = False
    with psql, ThreadPoolExecutor(1) as reader:
        complaint = reader.submit(psql.stderr.read)
        with psql.stdin, suppress(BrokenPipeError):
            psql.stdin.write(opening.encode())
            sent = archive.write_sql(psql.stdin) and bool(psql.stdin.write(closing.encode()))
    if psql.returncode or not sent:
        raise Refusal(f"The restore failed, and the database is as it was ({error_summary(complaint.result())}).")
