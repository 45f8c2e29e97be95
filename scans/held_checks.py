"""Keeping the vendor's answers about held postings, until there are enough to end the doubt."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from django.db.models import F, QuerySet

from scans.models import HeldCheck, Occurrence
from scans.reading import CheckResult
from sources.models import Source

CHECKS_TO_EXPIRE = 3
SPAN_TO_EXPIRE = timedelta(hours=48)
CHECK_EVERY = SPAN_TO_EXPIRE / (CHECKS_TO_EXPIRE - 1)
CALLED_GONE = (HeldCheck.Answer.GONE, HeldCheck.Answer.UNLISTED)


def checks_of(source: Source) -> QuerySet[HeldCheck]:
    return HeldCheck.objects.filter(occurrence__source=source).exclude(occurrence__status=Occurrence.Status.EXPIRED)


def due_times(source: Source) -> dict[str, datetime]:
    """When each held posting that has been checked is next worth a request, by its id at the vendor."""
    return {check.occurrence.external_id: due_at(check) for check in checks_of(source).select_related("occurrence")}


def due_at(check: HeldCheck) -> datetime:
    if check.answer in CALLED_GONE and check.gone_since:
        next_in_span = check.gone_since + min(CHECK_EVERY * check.gone_count, SPAN_TO_EXPIRE)
        if next_in_span > check.at or check.gone_count < CHECKS_TO_EXPIRE:
            return max(next_in_span, check.at)
    elif check.answer not in (HeldCheck.Answer.STILL_THERE, HeldCheck.Answer.STALE):
        return check.at  # It proved nothing, so the next scan asks again.
    return check.at + CHECK_EVERY


def record(answers: Mapping[int, CheckResult], now: datetime) -> None:
    """Add answers, by occurrence id. The caller holds the company's lock."""
    stored = HeldCheck.objects.in_bulk(list(answers))
    checks = [counted(stored.get(pk) or HeldCheck(occurrence_id=pk), answer, now) for pk, answer in answers.items()]
    columns = ["answer", "at", "gone_count", "gone_since"]
    HeldCheck.objects.bulk_create(checks, update_conflicts=True, unique_fields=["occurrence"], update_fields=columns)
    # That keeps them from the age backstop.
    still_there = [pk for pk, answer in answers.items() if answer is CheckResult.STILL_THERE]
    Occurrence.objects.filter(pk__any=still_there).update(last_seen_at=now)


def counted(check: HeldCheck, answer: CheckResult, now: datetime) -> HeldCheck:
    check.answer = answer if answer in HeldCheck.Answer.values else HeldCheck.Answer.NONE
    check.at = now
    if check.answer in CALLED_GONE:
        check.gone_count += 1
        check.gone_since = check.gone_since or now
    elif answer in (CheckResult.STILL_THERE, CheckResult.STALE):
        check.gone_count = 0
        check.gone_since = None
    return check


def forget_all_but(source: Source, still_held: Collection[int]) -> None:
    HeldCheck.objects.filter(occurrence__source=source).exclude(occurrence__any=still_held).delete()


def proven_gone(source: Source) -> QuerySet[HeldCheck]:
    """Those that the vendor has called gone or unlisted often enough, and for long enough."""
    called_gone = checks_of(source).filter(answer__in=CALLED_GONE, gone_count__gte=CHECKS_TO_EXPIRE)
    return called_gone.filter(at__gte=F("gone_since") + SPAN_TO_EXPIRE)
