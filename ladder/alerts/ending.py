"""Ending subscriptions, and forgetting what is no longer needed."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef

from ladder.alerts.models import (
    UNCONFIRMED_FOR,
    Announcement,
    Delivery,
    Ending,
    News,
    Subscription,
    SubscriptionQuerySet,
)

# A paused alert, or a student while mail is off, keeps its jobs for so long. A paused student is then deleted.
KEPT_WAITING = timedelta(days=30)
# Past the time for which a job is matched again, and the week for which it may then wait.
NEWS_KEPT = timedelta(days=15)


@transaction.atomic
def end(subscriptions: SubscriptionQuerySet) -> int:
    """Delete them, with their addresses, searches and logs."""
    keys = dict(subscriptions.select_for_update().order_by("pk").values_list("pk", "key"))
    Ending.objects.bulk_create([Ending(key=key) for key in keys.values()], ignore_conflicts=True)
    Announcement.objects.filter(subscription__any=keys).exclude(due_at=None).delete()
    Subscription.objects.filter(pk__any=keys).delete()
    return len(keys)


def forget_unconfirmed(now: datetime) -> None:
    Subscription.objects.filter(started_at=None, created_at__lte=now - UNCONFIRMED_FOR).delete()


def prune(now: datetime) -> None:
    forget_unconfirmed(now)
    end(Subscription.objects.of_students().filter(paused_at__lt=now - KEPT_WAITING))
    Delivery.objects.filter(at__lt=now - settings.LADDER_RETENTION).delete()
    Announcement.objects.filter(due_at__lt=now - KEPT_WAITING).delete()
    News.objects.filter(published_at__lt=now - NEWS_KEPT, match_at=None).delete()
    Announcement.objects.filter(~Exists(News.objects.filter(job=OuterRef("job"))), due_at=None).delete()
