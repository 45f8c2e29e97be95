from ladder.simulator import html_pages, json_lists, xml_feeds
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
    "jsonld": html_pages.OwnSite(),
}
PAGED = frozenset({"lever", "smartrecruiters", "workday", "oracle", "icims", "eightfold", "jobvite", "teamtailor"})
# These have no page for a single posting.
LIST_ONLY = frozenset({"ashby", "successfactors", "workable", "recruitee", "personio", "teamtailor", "breezy"})
