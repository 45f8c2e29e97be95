from ladder.simulator import templated
from ladder.simulator.vendors import Ashby, Greenhouse, Lever, SmartRecruiters, Vendor
from ladder.simulator.workday import Workday

VENDORS: dict[str, Vendor] = {
    "greenhouse": Greenhouse(),
    "lever": Lever(),
    "ashby": Ashby(),
    "smartrecruiters": SmartRecruiters(),
    "workday": Workday(),
    "oracle": templated.Oracle(),
    "icims": templated.Icims(),
    "successfactors": templated.SuccessFactors(),
    "workable": templated.Workable(),
    "eightfold": templated.Eightfold(),
    "jobvite": templated.Jobvite(),
    "recruitee": templated.Recruitee(),
    "personio": templated.Personio(),
    "teamtailor": templated.Teamtailor(),
    "bamboohr": templated.BambooHr(),
    "breezy": templated.Breezy(),
    "rippling": templated.Rippling(),
    "jsonld": templated.OwnSite(),
}
