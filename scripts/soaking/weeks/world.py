"""Employers who post and fill jobs, boards with lasting quirks and passing faults, and the truth about them all."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count

from django.utils import timezone

from ladder.simulator import FAULTS, SimulatedBoard, SimulatedJob, Simulator, own_sites
from ladder.simulator.board import Answer, Call
from ladder.simulator.catalog import ONE_EMPLOYER
from ladder.simulator.faults import LIES, faults_for
from ladder.simulator.quirks import quirks_for

STEP = timedelta(minutes=15)
SIZES = (3, 8, 12, 20, 30, 45)
# These have enough boards for an outage to become an incident.
CROWDED = ("greenhouse", "workday", "ashby")
OUTAGES = ("server_error", "not_found", "says_empty", "maintenance")
SITE_HABITS = {"sitemap_lags": own_sites.sitemap_lags, "pages_stay_up": own_sites.pages_stay_up}
ALL_FAULTS = FAULTS | {"most_pages_missing": own_sites.most_pages_missing}
# How often each thing happens to one board, on average.
JOB_LASTS = timedelta(days=25)
MASS_REMOVAL_EVERY = timedelta(days=60)
EMPTIED_EVERY = timedelta(days=400)
FAULT_EVERY = timedelta(hours=16)
LONG_FAULT = timedelta(days=1)  # Or more.
LONG_FAULT_SHARE = 0.02
OUTAGE_EVERY = timedelta(days=10)  # To one of the crowded vendors.
FIELDS = ("Software", "Data", "Finance", "Marketing", "Hardware", "Legal", "Design", "Research", "Supply Chain")
ROLES = ("Intern", "Analyst", "Engineer", "Summer Intern", "Graduate Programme")


@dataclass
class Life:
    """One job, from its posting to its removal."""

    job: SimulatedJob
    posted_at: datetime
    removed_at: datetime | None = None
    in_mass_removal: bool = False
    is_published: bool = False
    scans_that_served_it: int = 0  # Until it was published, and with no fault.


@dataclass
class Employer:
    board: SimulatedBoard
    size: int
    habit: str = ""  # Of an own site.
    lives: dict[str, Life] = field(default_factory=dict)
    fault: str | None = None
    fault_began_at: datetime | None = None
    fault_ends_at: datetime | None = None
    served: list[bytes] = field(default_factory=list)  # The list pages of the scan that is under way.
    empty_at: list[datetime] = field(default_factory=list)  # The moments at which it had no live job.
    lied_at: list[datetime] = field(default_factory=list)  # When scans got a well-formed, untrue list.
    long_faults: list[tuple[datetime, datetime]] = field(default_factory=list)  # From when, and until when.

    def answer(self, board: SimulatedBoard, call: Call, answer: Answer) -> Answer:
        if self.habit:
            answer = SITE_HABITS[self.habit](board, call, answer)
        if self.fault:
            answer = ALL_FAULTS[self.fault](board, call, answer)
        if call.kind == "list":
            self.served.append(answer.body)
        return answer

    def time_in_long_faults(self, start: datetime, end: datetime) -> timedelta:
        overlaps = (min(end, until) - max(start, since) for since, until in self.long_faults)
        return sum((overlap for overlap in overlaps if overlap > timedelta(0)), timedelta(0))

    def change_fault(self, fault: str | None, now: datetime, ends_at: datetime | None = None) -> None:
        if self.fault_began_at and now - self.fault_began_at > LONG_FAULT:
            self.long_faults.append((self.fault_began_at, now))
        self.fault = fault
        self.fault_began_at = now if fault else None
        self.fault_ends_at = ends_at

    def begin_scan(self, now: datetime) -> None:
        self.served.clear()
        if self.fault in LIES:
            self.lied_at.append(now)


class World:
    def __init__(self, simulator: Simulator, vendors: list[str], boards_each: int, seed: int, now: datetime) -> None:
        self.random = random.Random(seed)
        # Ids are found in a page as text. So they are long, and none is another plus 500, as Greenhouse's inner id is.
        self.ids = count(7_000_001, 7)
        self.employers: dict[str, Employer] = {}
        self.events: Counter[str] = Counter()
        for vendor in vendors:
            numbers = range(boards_each * (2 if vendor in (*CROWDED, "jsonld") else 1))
            for number in numbers[-1:] if vendor in ONE_EMPLOYER else numbers:
                self.add_employer(simulator, vendor, number, now)

    def add_employer(self, simulator: Simulator, vendor: str, number: int, now: datetime) -> None:
        token = f"board{number}/wd5/Careers" if vendor == "workday" else f"board{number}"
        board = simulator.add(vendor, token, etags=vendor != "workday" and number % 2 == 0)
        employer = self.employers[simulator.url(board)] = Employer(board, self.random.choice(SIZES))
        if number:  # Each vendor's first board is tidy. The others share out every quirk that suits it.
            employer.size = max(employer.size, 12)
            for quirk in quirks_for(vendor)[number % 2 :: 2]:
                simulator.give(board, quirk)
        if vendor == "jsonld":
            employer.habit = ("", "sitemap_lags", "", "pages_stay_up")[number % 4]
        board.fault = employer.answer
        for _ in range(employer.size):
            self.post(employer, now)

    def happens(self, every: timedelta) -> bool:
        return self.random.random() < STEP / every

    def step(self, now: datetime) -> None:
        for employer in self.employers.values():
            self.churn(employer, now)
            self.choose_fault(employer, now)
        for vendor in CROWDED:
            if self.happens(OUTAGE_EVERY):
                self.start_outage(vendor, now)

    def churn(self, employer: Employer, now: datetime) -> None:
        live = employer.board.live
        if self.happens(MASS_REMOVAL_EVERY):
            self.events["mass removals"] += 1
            self.remove(employer, self.random.sample(live, len(live) * 2 // 3), now, together=True)
        elif self.happens(EMPTIED_EVERY):
            self.events["boards emptied"] += 1
            self.remove(employer, live, now, together=True)
        else:
            self.remove(employer, [job for job in live if self.happens(JOB_LASTS)], now, together=False)
        if self.happens(JOB_LASTS / employer.size):
            self.post(employer, now)
        if not employer.board.live:
            employer.empty_at.append(now)

    def post(self, employer: Employer, now: datetime) -> None:
        title = f"{self.random.choice(FIELDS)} {self.random.choice(ROLES)}"
        job = employer.board.add(title, id=str(next(self.ids)), posted_at=now)
        employer.lives[job.id] = Life(job, now)

    def remove(self, employer: Employer, jobs: list[SimulatedJob], now: datetime, *, together: bool) -> None:
        only_unlists = employer.habit or (employer.board.vendor == "ashby" and self.random.random() < 0.5)
        for job in jobs:
            job.listed = False
            if not only_unlists:
                employer.board.remove(job)
            employer.lives[job.id].removed_at = now
            employer.lives[job.id].in_mass_removal = together

    def choose_fault(self, employer: Employer, now: datetime) -> None:
        if employer.fault_ends_at and now >= employer.fault_ends_at:
            employer.change_fault(None, now)
        if not employer.fault and self.happens(FAULT_EVERY):
            vendor = employer.board.vendor
            fault = self.random.choice(faults_for(vendor) + ["most_pages_missing"] * 3 * (vendor == "jsonld"))
            is_long = self.random.random() < LONG_FAULT_SHARE
            hours = self.random.uniform(*((24, 72) if is_long else (0.5, 6)))
            employer.change_fault(fault, now, now + timedelta(hours=hours))

    def start_outage(self, vendor: str, now: datetime) -> None:
        self.events["vendor outages"] += 1
        fault = self.random.choice(OUTAGES)
        ends_at = now + timedelta(hours=self.random.uniform(2, 24))
        for employer in self.employers.values():
            if employer.board.vendor == vendor:
                employer.change_fault(fault, now, ends_at)

    def calm(self) -> None:
        """Faults and churn stop. Quirks stay."""
        for employer in self.employers.values():
            employer.change_fault(None, timezone.now())
