from ladder.simulator import career_sites, employers, html_pages, json_lists, xml_feeds
from ladder.simulator.vendors import Ashby, Greenhouse, Lever, SmartRecruiters, Vendor
from ladder.simulator.workday import Workday

VENDORS: dict[str, Vendor] = {
    "greenhouse": Greenhouse(),
    "lever": Lever(),
    "ashby": Ashby(),
    "smartrecruiters": SmartRecruiters(),
    "workday": Workday(),
    "oracle": json_lists.Oracle(),
    "icims": html_pages.Icims(),
    "successfactors": xml_feeds.SuccessFactors(),
    "workable": json_lists.Workable(),
    "eightfold": json_lists.Eightfold(),
    "jobvite": html_pages.Jobvite(),
    "recruitee": xml_feeds.Recruitee(),
    "personio": xml_feeds.Personio(),
    "teamtailor": xml_feeds.Teamtailor(),
    "bamboohr": json_lists.BambooHr(),
    "breezy": json_lists.Breezy(),
    "rippling": json_lists.Rippling(),
    "tiktok": employers.TikTok(),
    "jibe": career_sites.Jibe(),
    "jazzhr": html_pages.JazzHr(),
    "amazon": employers.Amazon(),
    "apple": employers.Apple(),
    "avature": career_sites.Avature(),
    "phenom": career_sites.Phenom(),
    "radancy": career_sites.Radancy(),
    "paylocity": html_pages.Paylocity(),
    "pinpoint": json_lists.Pinpoint(),
    "dayforce": json_lists.Dayforce(),
    "jsonld": html_pages.OwnSite(),
}
# Pages that belong to no board, by host and path.
SHARED_PAGES = {"jobs.dayforcehcm.com/api/auth/csrf": json_lists.Dayforce.token_page()}
# These page, and repeat their total on each page.
COUNTED = frozenset(
    {"smartrecruiters", "oracle", "eightfold", "jobvite"}
    | {"tiktok", "jibe", "amazon", "apple", "avature", "phenom", "radancy", "dayforce"}
)
PAGED = COUNTED | {"lever", "workday", "icims", "teamtailor"}
# These have no page for a single posting.
LIST_ONLY = frozenset(
    {"ashby", "successfactors", "workable", "recruitee", "personio", "teamtailor", "breezy"}
    | {"tiktok", "jibe", "pinpoint"}
)
# Each is one employer's own system, so a second simulated board takes the place of the first.
ONE_EMPLOYER = frozenset({"tiktok", "amazon", "apple"})
