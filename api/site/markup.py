"""schema.org's JobPosting, for search engines. It says only what the page says."""

import json
from typing import Any

import msgspec

from api import formatting
from api.published import PublishedJob
from api.site_settings import site_settings
from sources.facts.sanitising import plain_text
from sources.facts.summary import Level, Location, Pay

# With these escaped, no text can end the script element or open a comment in it.
SCRIPT_SAFE = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&"}
# By the first letters of the employer's words.
EMPLOYMENT_TYPES = {"full": "FULL_TIME", "part": "PART_TIME", "cont": "CONTRACTOR", "temp": "TEMPORARY"}


def job_posting(job: PublishedJob, description: str | None, address: str) -> str | None:
    """None unless the job has all that Google requires: a description, a date and a place with its country."""
    facts = job.facts
    if not (description and plain_text(description) and job.listing_date and formatting.countries(job)):
        return None
    is_remote = facts.work_mode == "remote"
    countries = [thing("Country", name=code) for code in formatting.countries(job)]
    posting = thing(
        "JobPosting",
        title=facts.title,
        description=description,
        url=address,
        identifier=thing("PropertyValue", name=site_settings().name, value=job.id),
        hiringOrganization=thing("Organization", name=job.company.name),
        datePosted=job.listing_date,
        validThrough=facts.deadline,
        employmentType=employment_type(job),
        jobLocation=[place(location) for location in facts.locations if location.country],
        jobLocationType="TELECOMMUTE" if is_remote else None,
        applicantLocationRequirements=countries if is_remote else None,
        baseSalary=salary(facts.pay),
    )
    document = {"@context": "https://schema.org", **posting, "directApply": False}
    return json.dumps(msgspec.to_builtins(document)).translate(SCRIPT_SAFE)


def thing(kind: str, **properties: Any) -> dict[str, Any]:
    """An object of schema.org's, without the properties that are not known."""
    return {"@type": kind, **{name: value for name, value in properties.items() if value}}


def employment_type(job: PublishedJob) -> str | None:
    if job.facts.level == Level.INTERNSHIP:
        return "INTERN"
    words = job.facts.employment_type or ""
    return EMPLOYMENT_TYPES.get(words.lower()[:4])


def place(location: Location) -> dict[str, Any]:
    address = thing(
        "PostalAddress", addressLocality=location.city, addressRegion=location.region, addressCountry=location.country
    )
    return thing("Place", address=address)


def salary(pay: Pay | None) -> dict[str, Any] | None:
    if not (pay and pay.currency and pay.period):
        return None
    value = thing("QuantitativeValue", minValue=pay.min, maxValue=pay.max, unitText=pay.period.upper())
    return thing("MonetaryAmount", currency=pay.currency, value=value)
