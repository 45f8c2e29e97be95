"""What a restore does to alerts, in its own transaction. Either database may be too old to have any."""

from datetime import datetime

BEFORE_LOADING = """
    CREATE TEMPORARY TABLE ended (key text);
    DO $$ BEGIN
        IF to_regclass('public.alerts_ending') IS NOT NULL THEN
            INSERT INTO ended SELECT key FROM public.alerts_ending;
        END IF;
    END $$;
"""
# Whatever has fallen due since the backup may have been delivered. A weekly digest that is not yet due has not.
AFTER_LOADING = """
    DO $$ BEGIN
        IF to_regclass('public.alerts_ending') IS NOT NULL THEN
            INSERT INTO public.alerts_ending SELECT key FROM pg_temp.ended ON CONFLICT DO NOTHING;
            DELETE FROM public.alerts_delivery WHERE subscription_id IN (
                SELECT id FROM public.alerts_subscription JOIN public.alerts_ending USING (key)
            );
            DELETE FROM public.alerts_subscription WHERE key IN (SELECT key FROM public.alerts_ending);
            UPDATE public.alerts_subscription SET invited_at = created_at WHERE invited_at IS NULL AND kind = 'email';
            UPDATE public.alerts_announcement SET due_at = NULL WHERE due_at <= '{now}';
            DELETE FROM public.alerts_news;
            INSERT INTO public.alerts_progress (only_row, change, restored_at) VALUES (true, 0, '{now}')
            ON CONFLICT (only_row) DO UPDATE SET restored_at = excluded.restored_at;
        END IF;
    END $$;
"""


def after_loading(now: datetime) -> str:
    return AFTER_LOADING.format(now=now.isoformat())
