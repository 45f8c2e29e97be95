"""A job as the templates show it. They are handed nothing else of it."""

from datetime import datetime, timedelta

from api import formatting
from api.labels import label_of
from api.published import PublishedJob

NEW_DAYS = 7
SOON_DAYS = 14
# An older job shows its date.
MOST_DAYS_AGO = 30


class Card:
    def __init__(self, job: PublishedJob, now: datetime) -> None:
        self.id = job.id
        self.facts = job.facts
        self.company = job.company
        self.path = job.path
        self.apply_path = job.apply_path
        self.is_open = job.is_open
        self.last_seen_at = job.last_seen_at

        self.kind = formatting.kind(job)
        family = [job, *job.family.others] if job.family else [job]
        self.terms = list(dict.fromkeys(term for member in family for term in member.facts.terms))
        self.places = formatting.places(job)
        self.pay = formatting.pay(job)
        self.work_mode = formatting.work_mode(job)
        self.contract = formatting.contract(job)
        self.visas = formatting.visas(job)
        self.fields = formatting.fields(job)
        self.experience = formatting.experience(job)
        self.graduation = formatting.graduation(job)
        self.graduation_years = formatting.graduation_years(job)
        self.degrees = [label_of("degree", degree) for degree in job.facts.degrees]

        self.listed_at = job.listing_date
        self.age = age(job.listed_at, now)
        self.is_new = job.listed_at >= now - timedelta(days=NEW_DAYS)

        self.is_unseen = job.is_unseen(now)
        self.is_overdue = job.is_overdue(now)
        deadline = job.facts.deadline
        is_near = deadline is not None and deadline <= now.date() + timedelta(days=SOON_DAYS)
        self.closes_soon = is_near and not job.is_in_doubt(now)


def age(moment: datetime, now: datetime) -> str:
    days = (now.date() - moment.date()).days
    if days < 1:
        return "today"
    if days == 1:
        return "yesterday"
    if days <= MOST_DAYS_AGO:
        return f"{days} days ago"
    return f"{moment.day} {moment:%b %Y}"
