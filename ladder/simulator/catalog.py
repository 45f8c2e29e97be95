from ladder.simulator.vendors import Ashby, Greenhouse, Lever, SmartRecruiters, Vendor
from ladder.simulator.workday import Workday

VENDORS: dict[str, Vendor] = {
    "greenhouse": Greenhouse(),
    "lever": Lever(),
    "ashby": Ashby(),
    "smartrecruiters": SmartRecruiters(),
    "workday": Workday(),
}
