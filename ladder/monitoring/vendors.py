"""For each vendor, how scans end and how often each field is filled. A wrong adapter shows in one or the other."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import Count

from scans.models import Scan
from sources.adapters import ADAPTERS
from sources.db.statements import run
from sources.models import Source

SCANS_OF_THE_LAST = timedelta(days=1)
COMPARED_WITH = timedelta(days=2)
BOARDS_SAMPLED = 20
POSTINGS_SAMPLED = 200
FIELDS = {
    "url": "Apply link",
    "places": "Place",
    "description": "Description",
    "posted_at": "Posting date",
    "department": "Department",
    "employment_type": "Contract",
    "workplace": "Work mode",
    "pay": "Pay",
    "deadline": "Deadline",
}
# A posting is of little use without these, and every vendor has them.
NEEDED = ("url", "places", "description")
FEWEST_TO_JUDGE = 10
LARGE_FALL = 30  # In percentage points.

# The fields that each sampled posting has now, and those that it had earlier. Pruned revisions have no snapshot.
FIELDS_FILLED = """
    WITH board AS (
        SELECT id FROM sources_source WHERE vendor = %(vendor)s AND status <> 'retired' AND sighted_at IS NOT NULL
        ORDER BY sighted_at DESC LIMIT %(boards)s
    ), posting AS (
        SELECT newest.* FROM board, LATERAL (
            SELECT id, ref FROM scans_occurrence WHERE source_id = board.id AND status = 'active'
            ORDER BY id + 0 DESC LIMIT %(postings)s / (SELECT greatest(count(*), 1) FROM board)
        ) AS newest
    )
    SELECT posting.id, revision.row IS NULL, coalesce(snapshot.fetched_at < %(earlier)s, true),
        ARRAY(SELECT jsonb_object_keys(revision.fields)), revision.description_digest IS NOT NULL,
        posting.ref LIKE 'http%%'
    FROM posting
    JOIN scans_revision AS revision ON revision.occurrence_id = posting.id
    LEFT JOIN scans_snapshot AS snapshot ON snapshot.id = revision.snapshot_id
    ORDER BY revision.id
"""


@dataclass(frozen=True)
class Fill:
    percent: int | None  # None with no posting to count.
    fell_from: int | None  # What it was before, if that was much more.
    is_lacking: bool


@dataclass
class Sample:
    """The names of the fields in each posting's latest row and latest detail."""

    names: defaultdict[int, dict[bool, set[str]]] = field(default_factory=lambda: defaultdict(dict))

    def percent(self, name: str) -> int | None:
        filled = sum(any(name in names for names in layers.values()) for layers in self.names.values())
        return round(100 * filled / len(self.names)) if self.names else None


@dataclass(frozen=True)
class VendorHealth:
    name: str
    sources: int
    endings: list[tuple[str, str, int]]  # A state, a reason and a count, the commonest first.
    sampled: int
    fills: list[Fill]

    @property
    def scans(self) -> int:
        return sum(count for *_, count in self.endings)

    @property
    def mostly_fails(self) -> bool:
        return sum(count for state, _, count in self.endings if state != Scan.State.COMMITTED) * 2 > self.scans

    @property
    def wants_a_look(self) -> bool:
        return self.mostly_fails or any(fill.fell_from or fill.is_lacking for fill in self.fills)


def vendor_health(now: datetime) -> list[VendorHealth]:
    """The vendors that have a source. Those that want a look come first."""
    sources = Source.objects.filter(vendor__any=list(ADAPTERS)).exclude(status=Source.Status.RETIRED)
    counts = dict(sources.values_list("vendor").annotate(Count("pk")))
    endings = endings_since(now - SCANS_OF_THE_LAST)
    vendors = [health_of(name, count, endings[name], now) for name, count in counts.items()]
    return sorted(vendors, key=lambda vendor: (not vendor.wants_a_look, vendor.name))


def endings_since(start: datetime) -> defaultdict[str, Counter[tuple[str, str]]]:
    """A scan that was overtaken, or that only looked for a board, says nothing about its vendor."""
    scans = Scan.objects.filter(started_at__gte=start).exclude(state__in=[Scan.State.RUNNING, Scan.State.STALE])
    scans = scans.exclude(reason="discovery")
    endings: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for vendor, state, reason, count in scans.values_list("source__vendor", "state", "reason").annotate(Count("pk")):
        endings[vendor][state, reason] = count
    return endings


def health_of(vendor: str, sources: int, endings: Counter[tuple[str, str]], now: datetime) -> VendorHealth:
    present, earlier = samples_of(vendor, now)
    commonest_first = [(state, why.replace("_", " "), count) for (state, why), count in endings.most_common()]
    fills = [fill_of(name, present, earlier) for name in FIELDS]
    return VendorHealth(vendor, sources, commonest_first, len(present.names), fills)


def samples_of(vendor: str, now: datetime) -> tuple[Sample, Sample]:
    present = Sample()
    earlier = Sample()
    given = {"vendor": vendor, "boards": BOARDS_SAMPLED, "postings": POSTINGS_SAMPLED, "earlier": now - COMPARED_WITH}
    for posting, is_detail, is_old, keys, has_description, has_own_page in run(FIELDS_FILLED, given, keep_plan=False):
        names = set(keys)
        if has_description:
            names.add("description")
        if has_own_page:
            names.add("url")
        present.names[posting][is_detail] = names
        if is_old:
            earlier.names[posting][is_detail] = names
    return present, earlier


def fill_of(name: str, present: Sample, earlier: Sample) -> Fill:
    percent = present.percent(name)
    before = earlier.percent(name) or 0
    if percent is None or len(present.names) < FEWEST_TO_JUDGE:
        return Fill(percent, None, is_lacking=False)
    has_fallen = len(earlier.names) >= FEWEST_TO_JUDGE and before - percent >= LARGE_FALL
    return Fill(percent, before if has_fallen else None, is_lacking=name in NEEDED and percent == 0)
