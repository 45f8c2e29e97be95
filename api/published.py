"""A job as the publication query reads it. Every public format is made from this."""

import re
from datetime import datetime, timedelta
from uuid import UUID

from msgspec import Struct

from jobs.models import SearchDocument
from jobs.models.projection import UNDATED
from sources.facts.description import public_html
from sources.facts.summary import Facts, Location
from sources.text import MAX_TEXT

WEB_ADDRESS = re.compile(r"https?://[^/\\\s?#]", re.IGNORECASE)
# From then on, the public is told that the job may have closed.
UNSEEN_AFTER = timedelta(days=3)


class CompanyName(Struct, frozen=True):
    slug: str
    name: str


class Family(Struct, frozen=True):
    """The jobs that one job stands for in a list: those of its family that match the search."""

    size: int  # With that job.
    others: "list[PublishedJob]"  # The first of them, if they are very many.


class PublishedJob(Struct, frozen=True, kw_only=True):
    id: UUID
    status: str
    company: CompanyName
    facts: Facts
    first_seen_at: datetime
    last_seen_at: datetime | None
    listed_at: datetime
    may_apply: bool
    family: Family | None = None  # Only under `group=family`.

    # These are private. Only the redirect shows the first, and the others are shown as `description_html`.
    apply_to: str
    description_id: int | None = None
    description: str | None = None
    private_tokens: list[str] = []

    @property
    def locations(self) -> list[Location]:
        """Its own, and those of the jobs that it stands for."""
        jobs = [self, *self.family.others] if self.family else [self]
        return [location for job in jobs for location in job.facts.locations]

    @property
    def is_open(self) -> bool:
        return self.status == SearchDocument.Status.ACTIVE

    def is_unseen(self, now: datetime) -> bool:
        """By its last sighting alone. Why it has not been seen, whether a failure, a hold or a pause, is private."""
        return self.is_open and self.last_seen_at is not None and self.last_seen_at <= now - UNSEEN_AFTER

    def is_overdue(self, now: datetime) -> bool:
        return self.facts.deadline is not None and self.facts.deadline < now.date()

    def is_in_doubt(self, now: datetime) -> bool:
        return self.is_unseen(now) or self.is_overdue(now)

    @property
    def listing_date(self) -> datetime | None:
        """None for a job that came with its source's first scan and has no posting date."""
        return None if self.listed_at == UNDATED else self.listed_at

    @property
    def path(self) -> str:
        return f"/jobs/{self.id}/"

    @property
    def apply_path(self) -> str | None:
        """Our redirect to the employer, where it is permitted and leads to a web address."""
        is_whole = len(self.apply_to) < MAX_TEXT  # Version 0.1.0 stored a longer one cut.
        if self.is_open and self.may_apply and is_whole and WEB_ADDRESS.match(self.apply_to):
            return f"{self.path}apply/"
        return None

    @property
    def description_html(self) -> str | None:
        if self.is_open and self.description:
            return public_html(self.description, self.private_tokens, self.company.name)
        return None
