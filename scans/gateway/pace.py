"""One pace for each host, and one quota for each kind of optional request. Every worker shares them."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from scans.models import Quota
from sources.db.statements import run

# A request takes the next free moment, and moves that moment on.
RESERVE = """
    INSERT INTO scans_hostpace AS pace (name, next_at) VALUES (%(name)s, %(now)s + %(gap)s)
    ON CONFLICT (name) DO UPDATE SET next_at = greatest(pace.next_at, %(now)s) + %(gap)s
    RETURNING next_at - %(gap)s
"""


def reserve(name: str, gap: float) -> float:
    """Take the next turn, and say in how many seconds it comes."""
    [(turn,)] = run(RESERVE, {"name": name, "now": timezone.now(), "gap": timedelta(seconds=gap)})
    seconds: float = (turn - timezone.now()).total_seconds()
    return max(0, seconds)


@transaction.atomic
def draw(name: str, wanted: int, *, size: int, seconds: float) -> int:
    """Take up to `wanted` requests from a quota of `size` for each `seconds`. Returns how many were taken."""
    now = timezone.now()
    quota, _ = Quota.objects.select_for_update().get_or_create(name=name, defaults={"renews_at": now})
    if quota.renews_at <= now:
        quota.left = size
        quota.renews_at = now + timedelta(seconds=seconds)
    taken = min(wanted, quota.left)
    quota.left -= taken
    quota.save()
    return taken
