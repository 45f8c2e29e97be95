"""The soak's looks, and the rules that a faster cadence must keep."""

import random
from collections import Counter
from datetime import datetime, timedelta

from django.db.models import Count, Max, Q, Sum
from django.utils import timezone

from scans.looks.taking import claim_looks, take_look
from scans.models import Occurrence, Scan
from scans.schedule import LOOKS_PROMPTS
from scripts.soaking.weeks.stalls import short_stalls
from scripts.soaking.weeks.world import Employer
from sources.models import Source

LEAST_BETWEEN_STRIKES = timedelta(minutes=45)
# To save time, a board with no fault and no change since its last scan gets only this share of its looks.
IDLE_LOOKS_TAKEN = 0.05
STRUCK_TOO_SOON = "postings struck twice within 45 minutes"
CHANGED_BY_LOOKS = "rounds of looks that changed a posting"


class Looks:
    def __init__(self, counts: Counter[str]) -> None:
        self.counts = counts
        self.failures = {STRUCK_TOO_SOON: 0, CHANGED_BY_LOOKS: 0}
        self.dice = random.Random(0)
        self.scanned: dict[int, set[str]] = {}  # Each board's live jobs at its last scan.
        self.struck_at: dict[int, datetime] = {}

    def take_due(self, employers: dict[int, Employer]) -> None:
        due = Source.objects.due_for_look(timezone.now()).order_by("pk").values_list("pk", flat=True)
        chosen = [pk for pk in due if self.may_show_news(pk, employers[pk]) or self.dice.random() < IDLE_LOOKS_TAKEN]
        if not chosen:
            return
        before = state_of_postings(chosen)
        for look in claim_looks(chosen, timezone.now()).values():
            employer = employers[look.source_id]
            with short_stalls(employer):
                take_look(look)
            self.counts["looks"] += 1
            self.counts["looks during a fault"] += bool(employer.fault)
        self.failures[CHANGED_BY_LOOKS] += state_of_postings(chosen) != before

    def may_show_news(self, source_id: int, employer: Employer) -> bool:
        return bool(employer.fault) or self.scanned.get(source_id) != live_ids(employer)

    def note_scan(self, scan: Scan, employer: Employer) -> None:
        self.scanned[scan.source_id] = live_ids(employer)
        self.counts["scans that a look brought forward"] += scan.prompt in LOOKS_PROMPTS
        for pk in scan.struck_ids or ():
            if pk in self.struck_at and scan.finished_at - self.struck_at[pk] < LEAST_BETWEEN_STRIKES:
                self.failures[STRUCK_TOO_SOON] += not was_withdrawn(scan, self.struck_at[pk])
            self.struck_at[pk] = scan.finished_at


def was_withdrawn(scan: Scan, struck_at: datetime) -> bool:
    """An incident takes strikes back, and they then count for nothing."""
    return Scan.objects.filter(source=scan.source_id, finished_at=struck_at, message__contains="withdrawn").exists()


def live_ids(employer: Employer) -> set[str]:
    return {job.id for job in employer.board.live}


def state_of_postings(source_ids: list[int]) -> dict[str, object]:
    postings = Occurrence.objects.filter(source__any=source_ids)
    active = Count("pk", filter=Q(status=Occurrence.Status.ACTIVE))
    return postings.aggregate(Count("pk"), Sum("strikes"), Max("last_seen_at"), Max("revisions"), active=active)
