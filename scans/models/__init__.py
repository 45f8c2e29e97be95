from scans.models.hold import Hold
from scans.models.host import DatabaseMode, Host, HostPace
from scans.models.occurrence import Occurrence, Revision, Verification
from scans.models.scan import Scan
from scans.models.snapshot import AppliedPage, Body, Snapshot

__all__ = [
    "AppliedPage",
    "Body",
    "DatabaseMode",
    "Hold",
    "Host",
    "HostPace",
    "Occurrence",
    "Revision",
    "Scan",
    "Snapshot",
    "Verification",
]
