"""Sites that Ladder knows and does not read, each with the reason."""

from sources.adapters.addresses import Address

BY_HAND = "Add the job by hand instead."
# Nothing is fetched from these, not even by discovery.
NO_POLITE_WAY = {
    ("tesla.com",): "Tesla's site refuses every client that is not a browser, and Ladder never poses as one.",
    ("citadel.com", "citadelsecurities.com"): (
        "Citadel's sites answer with a challenge for browsers, which Ladder never takes."
    ),
    ("metacareers.com", "facebookcareers.com"): "Meta's robots.txt forbids collecting without written permission.",
    ("ultipro.com", "ultipro.ca", "rec.pro.ukg.net"): "UKG's robots.txt bars the only full list of a board's jobs.",
    ("usajobs.gov",): "The robots.txt of the USAJOBS API bars all robots.",
    ("higher.gs.com",): "Goldman Sachs' robots.txt allows single postings, and bars its list of them.",
    ("myjobs.adp.com",): "ADP MyJobs lists jobs only to a client that claims a manager's role, which Ladder does not.",
    ("fedex.jibeapply.com",): "This feed is no longer kept up to date, and lists jobs that have closed.",
}
# Discovery may still find markup on their pages.
NO_ADAPTER = {
    "taleo.net": "Taleo",
    "brassring.com": "BrassRing",
    "csod.com": "Cornerstone",
    "adp.com": "ADP",
    "jobs.gem.com": "Gem",
}
GOOGLE = "Google's robots.txt bars the pages of its job search, and Ladder has no adapter for its sitemap."


def why_left_out(address: Address) -> str:
    if address.is_on("careers.google.com") or (address.is_on("google.com") and address.after("about") == "careers"):
        return f"{GOOGLE} {BY_HAND}"
    return next((f"{reason} {BY_HAND}" for hosts, reason in NO_POLITE_WAY.items() if address.is_on(*hosts)), "")


def missing_adapter(address: Address) -> str:
    vendors = (vendor for host, vendor in NO_ADAPTER.items() if address.is_on(host))
    return next((f"This is a board at {vendor}, which Ladder has no adapter for. {BY_HAND}" for vendor in vendors), "")
