"""Jobs as a listings.json, in the shape and words that the popular lists' scripts and bots read."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain, islice
from typing import Any

import msgspec

from api import changes, formatting
from api.exports.selection import Links, Selection, is_for_us_citizens
from api.labels import label_of
from api.published import PublishedJob
from api.search.paging import EXPORTED_AT_ONCE
from api.site_settings import site_settings

# Any other category or degree goes by our own label.
CATEGORIES = {"data": "AI/ML/Data", "quant": "Quant"}
DEGREES = {"associate": "Associate's", "bachelor": "Bachelor's", "master": "Master's"}
SPONSORSHIP = {
    "offered": "Offers Sponsorship",
    "not_offered": "Does Not Offer Sponsorship",
    "citizens_only": "Does Not Offer Sponsorship",
}
US_CITIZENS = "U.S. Citizenship is Required"
OTHER = "Other"


def as_listings(selection: Selection, links: Links) -> Iterator[str]:
    """One job to a line, so that a diff shows which have changed."""
    source = site_settings().name
    jobs = chain(selection.open_jobs(), selection.closed_jobs())
    yield "["
    separator = "\n"
    while batch := list(islice(jobs, EXPORTED_AT_ONCE)):
        changed_at = changes.last_changed([job.id for job in batch])
        for job in batch:
            listing = listing_of(job, links, source, changed_at.get(job.id, job.first_seen_at))
            yield f"{separator}{msgspec.json.encode(listing).decode()}"
            separator = ",\n"
    yield "\n]\n"


def listing_of(job: PublishedJob, links: Links, source: str, changed_at: datetime) -> dict[str, Any]:
    return {
        "id": job.id,
        "source": source,
        "company_name": job.company.name,
        "company_url": links.company(job) if links.is_public else "",
        "title": job.facts.title,
        "url": links.apply(job) or links.page(job),
        "locations": formatting.places(job),
        "terms": job.facts.terms,
        "degrees": [DEGREES.get(degree) or label_of("degree", degree) for degree in job.facts.degrees],
        "category": category_of(job),
        "sponsorship": US_CITIZENS if is_for_us_citizens(job) else SPONSORSHIP.get(job.facts.sponsorship or "", OTHER),
        "active": job.is_open,
        "is_visible": True,
        "date_posted": int((job.listing_date or job.first_seen_at).timestamp()),
        "date_updated": int(changed_at.timestamp()),
    }


def category_of(job: PublishedJob) -> str:
    if not job.facts.categories:
        return OTHER
    likeliest = job.facts.categories[0]
    return CATEGORIES.get(likeliest) or label_of("category", likeliest)
