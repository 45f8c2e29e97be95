"""schema.org's JobPosting, for search engines. It says only what the page says."""

import json
from typing import Any

from api.formatting import Job

# With these escaped, no text can end the script element or open a comment in it.
SCRIPT_SAFE = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&"}
EMPLOYMENT = {"full": "FULL_TIME", "part": "PART_TIME", "cont": "CONTRACTOR", "temp": "TEMPORARY"}


def job_posting(job: Job, origin: str) -> str:
    remote, countries = job["work_mode"] == "remote", sorted({one["country"] or "" for one in job["locations"]} - {""})
    employment = EMPLOYMENT.get((job["employment_type"] or "").lower()[:4])
    posting = thing(
        "JobPosting",
        title=job["title"],
        description=job["description_html"],
        url=f"{origin}{job['url']}",
        identifier=thing("PropertyValue", name="Ladder", value=job["id"]),
        hiringOrganization=thing("Organization", name=job["company"]["name"]),
        datePosted=job["posted_at"] or job["first_seen_at"].date().isoformat(),
        validThrough=job["deadline"],
        employmentType="INTERN" if job["level"] == "internship" else employment,
        jobLocation=[place(one) for one in job["locations"] if one["city"] or one["country"]],
        jobLocationType="TELECOMMUTE" if remote else None,
        applicantLocationRequirements=[thing("Country", name=code) for code in countries if remote],
        baseSalary=salary(job["pay"]),
    )
    return json.dumps({"@context": "https://schema.org", **posting, "directApply": False}).translate(SCRIPT_SAFE)


def thing(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind, **{name: value for name, value in properties.items() if value}}


def place(location: dict[str, str]) -> dict[str, Any]:
    parts = {"addressLocality": "city", "addressRegion": "region", "addressCountry": "country"}
    return thing("Place", address=thing("PostalAddress", **{name: location[part] for name, part in parts.items()}))


def salary(pay: dict[str, Any] | None) -> dict[str, Any] | None:
    if not (pay and pay["currency"] and pay["period"]):
        return None
    value = thing("QuantitativeValue", minValue=pay["min"], maxValue=pay["max"], unitText=pay["period"].upper())
    return thing("MonetaryAmount", currency=pay["currency"], value=value)
