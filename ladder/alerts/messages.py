"""What every kind of message shares."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote
from uuid import UUID

from django.conf import settings

from api import formatting
from api.exports.selection import Links
from api.models import SiteSettings
from api.published import PublishedJob
from ladder.alerts import searches
from ladder.alerts.models import Subscription
from scans.claim import stored_mode, wanted_mode
from sources.plurals import counted

MOST_LISTED = 100
TIMEOUT_SECONDS = 10
# Chat services share no way of escaping, so each sign that one of them acts on becomes a sign that looks like it.
LOOKALIKES = str.maketrans("@<>*_~`[]|\\{}", "＠‹›∗＿∼ˋ［］∣＼｛｝")
# A channel or a hashtag, a bot's command, an emoji's name or a URL's scheme, and an entity.
ACTIVE = re.compile(r"#(?=\w)|(?<![\w)])/(?=[a-zA-Z])|:(?=[^\s\d])|:(?=\w+:)|&(?=#?\w+;)")
WIDE = 0xFEE0  # From an ASCII sign to its full-width form.
JOINERS = "\u200c\u200d"  # Some scripts are spelt with these.


class Undelivered(Exception):
    """Its message says why, and holds no secret."""


class MailServerDown(Undelivered):
    """No fault of the address that the message was for."""


@dataclass(frozen=True)
class Message:
    text: str  # As a preview shows it.
    job_ids: list[UUID]  # Those that it announces.
    send: Callable[[], None]  # It uses no database, so any thread can call it.


@dataclass(frozen=True)
class Digest:
    """What one message is to say."""

    subscription: Subscription
    site: SiteSettings
    job_ids: list[UUID]
    jobs: list[PublishedJob]  # The first of them, as many as a message could list.
    now: datetime
    is_test: bool = False

    @property
    def origin(self) -> str:
        return settings.LADDER_PUBLIC_URL or self.subscription.origin

    @property
    def links(self) -> Links:
        return Links(self.origin, to_employers=self.subscription.employer_links)

    @property
    def search_url(self) -> str:
        return f"{self.origin}{searches.site_path(self.subscription.search)}"

    @property
    def heading(self) -> str:
        """It holds none of an employer's words, so it can be a subject."""
        return marked("Test message" if self.is_test else counted(len(self.job_ids), "new job"))

    def describe(self, job: PublishedJob) -> tuple[str, str, str]:
        """Its headline, its facts and its address."""
        headline = f"{cut(job.facts.title, 150)} at {cut(job.company.name, 80)}"
        return headline, cut(formatting.summary(job, self.now), 200), self.link_to(job)

    def link_to(self, job: PublishedJob) -> str:
        """An employer's address is its text too, so the signs that could make a mention or markup are encoded."""
        employers = self.links.to_employers and self.links.apply(job)
        return quote(employers, safe="/:?=&%#+,;") if employers else self.links.page(job)


def is_rehearsal() -> bool:
    """Simulated jobs stay simulated when a later process runs without the setting."""
    return "rehearsal" in (wanted_mode(), *(marked.mode for marked in stored_mode()))


def marked(heading: str) -> str:
    return f"Rehearsal: {heading}" if is_rehearsal() else heading


def cut(words: str, length: int) -> str:
    """One line, without the invisible signs that can turn the text after them around."""
    line = "".join(
        sign for sign in " ".join(words.split()) if unicodedata.category(sign) not in ("Cc", "Cf") or sign in JOINERS
    )
    return line if len(line) <= length else f"{line[: max(0, length - 1)]}…"


def inert(words: str) -> str:
    """Text that no chat service takes for a mention, a command or markup."""
    return ACTIVE.sub(lambda sign: chr(ord(sign[0]) + WIDE), words.translate(LOOKALIKES))
