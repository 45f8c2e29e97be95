"""A job as the templates show it."""

from datetime import date, datetime, timedelta

from api import formatting
from api.formatting import Job
from api.search.facets import label_of
from api.search.publication import Entry, listing_date

NEW_DAYS = 7
SOON_DAYS = 14


def card(job: Job, entry: Entry, now: datetime) -> Job:
    deadline = job["deadline"] and date.fromisoformat(job["deadline"])
    return job | {
        "kind": formatting.kind(job),
        "places": formatting.places(job),
        "pay_words": formatting.pay(job),
        "mode_words": job["work_mode"] and label_of("work_mode", job["work_mode"]),
        "visa_words": job["sponsorship"] and label_of("sponsorship", job["sponsorship"]),
        "degree_words": [label_of("degree", degree) for degree in job["degrees"]],
        "listed_at": listing_date(entry),
        "age": age(entry["listed_at"], now),
        "is_new": entry["listed_at"] >= now - timedelta(days=NEW_DAYS),
        "due_on": deadline,
        "is_overdue": deadline and deadline < now.date(),
        "closes_soon": deadline and 0 <= (deadline - now.date()).days <= SOON_DAYS,
    }


def age(moment: datetime, now: datetime) -> str:
    days = (now.date() - moment.date()).days
    if days > 30:
        return f"{moment.day} {moment:%b %Y}"
    return "today" if days < 1 else "yesterday" if days == 1 else f"{days} days ago"
