from scans.models.body import Body
from scans.models.deferred import Deferred
from scans.models.held_check import HeldCheck
from scans.models.hold import Hold, Quarantine
from scans.models.host import DatabaseMode, Host, HostPace, Quota, Throttle
from scans.models.incident import Affected, Incident
from scans.models.occurrence import Occurrence, Revision, TextSample, Verification
from scans.models.scan import Scan
from scans.models.snapshot import AppliedPage, Snapshot

__all__ = [
    "Affected",
    "AppliedPage",
    "Body",
    "DatabaseMode",
    "Deferred",
    "HeldCheck",
    "Hold",
    "Host",
    "HostPace",
    "Incident",
    "Occurrence",
    "Quarantine",
    "Quota",
    "Revision",
    "Scan",
    "Snapshot",
    "TextSample",
    "Throttle",
    "Verification",
]
