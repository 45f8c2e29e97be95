"""A made-up fleet and its week of postings. Every assumption is a constant here, and none depends on the policy."""

import math
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import Enum
from typing import NamedTuple

from ladder.simulator.catalog import VENDORS as SIMULATED
from sources.adapters import recognise
from sources.adapters.types import Board

DAY = timedelta(days=1)
START = datetime(2027, 1, 4, tzinfo=UTC)  # A Monday.
END = START + 7 * DAY
WARM_UP = 1 * DAY
COOL_DOWN = DAY / 2  # For the week's last postings to be published.
HISTORY = 60 * DAY


class Vendor(NamedTuple):
    boards: int  # Among the 834 boards of these vendors that 1,900 addresses from public lists name.
    median_size: int
    page_size: int = 0  # If it pages.


VENDORS = {
    "workday": Vendor(312, 150, 20),
    "ashby": Vendor(131, 25),
    "greenhouse": Vendor(112, 50),
    "smartrecruiters": Vendor(44, 80, 100),
    "icims": Vendor(40, 80, 50),
    "oracle": Vendor(35, 200, 200),
    "lever": Vendor(33, 30),
    "jazzhr": Vendor(26, 12),
    "jibe": Vendor(22, 250, 100),
    "rippling": Vendor(18, 12),
    "workable": Vendor(15, 15),
    "successfactors": Vendor(13, 200),
    "phenom": Vendor(9, 300, 100),
    "bamboohr": Vendor(7, 10),
    "avature": Vendor(6, 150, 20),
    "jobvite": Vendor(6, 40),
    "eightfold": Vendor(5, 300, 10),
}
WORKDAY_CENTRES = {"wd1": 124, "wd5": 97, "wd3": 51, "wd12": 16, "wd108": 7, "wd103": 6, "wd501": 5}
# Sizes and early-career rates are lognormal. Larger boards tend to post more early-career jobs.
SIZE_SPREAD = 1.1
LARGEST_BOARD = 5000
SIZE_AND_RATE_CORRELATION = 0.5
DAILY_CHURN = 0.02  # Of a board's postings, this share leaves each day and as many come.
EARLY_CAREER_A_DAY_A_BOARD = 0.1
# What a look can see.
TITLE_SAYS_EARLY_CAREER = 0.7
TITLE_SAYS_SENIOR = 0.4  # Of the other postings.
NEWEST_FIRST = 0.7  # Of paged boards. On the rest a new posting lands anywhere.
HAS_INTERN_FACET = 0.5  # Of Workday boards. It counts the half of early-career jobs that are internships.
# This share of all changes falls on weekdays from 13:00 to 23:00 UTC, and the rest at any time.
IN_OFFICE_HOURS = 0.8
OFFICE_HOURS = (13, 23)


class Title(Enum):
    EARLY_CAREER = "Software Intern"
    PLAIN = "Financial Analyst"
    SENIOR = "Senior Director"


class Change(NamedTuple):
    at: datetime
    is_removal: bool
    title: Title = Title.PLAIN
    is_early_career: bool = False
    on_first_page: bool = False
    in_facet: bool = False


@dataclass
class Employer:
    board: Board
    size: int
    page_size: int
    early_career_rate: float  # A day.
    is_newest_first: bool = True
    earlier_jobs: list[datetime] = field(default_factory=list)  # When its early-career jobs of HISTORY were posted.
    changes: list[Change] = field(default_factory=list)

    @property
    def cost(self) -> int:
        pages = math.ceil(self.size / self.page_size) if self.page_size else 1
        return pages + (pages > 1 and self.board.vendor == "workday")  # Its first page is read again.


class World:
    def __init__(self, boards: int, seed: int, skew: float) -> None:
        self.dice = random.Random(seed)
        self.employers = [self.employer(number, skew) for number in range(boards)]
        scale = EARLY_CAREER_A_DAY_A_BOARD * boards / sum(one.early_career_rate for one in self.employers)
        for employer in self.employers:
            employer.early_career_rate *= scale
            self.live(employer)

    def employer(self, number: int, skew: float) -> Employer:
        [name] = self.dice.choices(list(VENDORS), [vendor.boards for vendor in VENDORS.values()])
        [centre] = self.dice.choices(list(WORKDAY_CENTRES), list(WORKDAY_CENTRES.values()))
        token = f"firm{number}/{centre}/Careers" if name == "workday" else f"firm{number}"
        largeness = self.dice.gauss()
        own_part = math.sqrt(1 - SIZE_AND_RATE_CORRELATION**2) * self.dice.gauss()
        keenness = SIZE_AND_RATE_CORRELATION * largeness + own_part
        size = min(LARGEST_BOARD, math.ceil(VENDORS[name].median_size * math.exp(SIZE_SPREAD * largeness)))
        board = recognise(SIMULATED[name].careers_url(token))
        return Employer(board, size, VENDORS[name].page_size, math.exp(skew * keenness))

    def live(self, employer: Employer) -> None:
        employer.is_newest_first = self.dice.random() < NEWEST_FIRST or not employer.page_size
        first_page_chance = 1 if employer.is_newest_first else employer.page_size / employer.size
        has_facet = employer.board.vendor == "workday" and self.dice.random() < HAS_INTERN_FACET
        begin = START - WARM_UP
        end = END + COOL_DOWN
        changes = []
        for at in self.moments(employer.early_career_rate, begin, end):
            title = Title.EARLY_CAREER if self.dice.random() < TITLE_SAYS_EARLY_CAREER else Title.PLAIN
            in_facet = has_facet and self.dice.random() < 0.5
            changes.append(Change(at, False, title, True, self.dice.random() < first_page_chance, in_facet))
        for at in self.moments(employer.early_career_rate, begin, end):
            changes.append(Change(at, True, in_facet=has_facet and self.dice.random() < 0.5))
        for at in self.moments(employer.size * DAILY_CHURN, begin, end):
            title = Title.SENIOR if self.dice.random() < TITLE_SAYS_SENIOR else Title.PLAIN
            changes.append(Change(at, False, title, on_first_page=self.dice.random() < first_page_chance))
        changes += [Change(at, True) for at in self.moments(employer.size * DAILY_CHURN, begin, end)]
        employer.changes = sorted(changes, key=lambda change: change.at)
        employer.earlier_jobs = self.moments(employer.early_career_rate, begin - HISTORY, begin)

    def moments(self, a_day: float, begin: datetime, end: datetime) -> list[datetime]:
        """Independent events at this mean rate, most of them in office hours."""
        office_share_of_week = 5 * (OFFICE_HOURS[1] - OFFICE_HOURS[0]) / (7 * 24)
        calm = 1 - IN_OFFICE_HOURS
        peak = calm + IN_OFFICE_HOURS / office_share_of_week
        found = []
        at = begin
        while (days := self.dice.expovariate(a_day * peak)) < (end - at) / DAY:
            at += days * DAY
            is_office_hour = at.weekday() < 5 and OFFICE_HOURS[0] <= at.hour < OFFICE_HOURS[1]
            if is_office_hour or self.dice.random() < calm / peak:
                found.append(at)
        return found
