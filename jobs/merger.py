"""One job from several occurrences: which of them gives each fact."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from jobs.models import Job
from jobs.observations import Observation
from jobs.rows import MergedColumns
from sources.digests import digest
from sources.facts.program import STUDENT_PROGRAMS
from sources.facts.summary import Facts, Level, Location, Program

UNKNOWN = Facts()
HIDDEN = "hidden"


class JobMerger:
    """Combines a job's occurrences, and what reviewers have overridden, into one set of columns."""

    def __init__(self, members: list[Observation], overrides: Mapping[str, Any]) -> None:
        self.members = sorted(members, key=lambda member: member.occurrence_id)
        self.overrides = overrides
        self.known = [member for member in self.members if member.posting.title]
        # The oldest active occurrence gives the facts, and the other active ones fill its gaps.
        # When none is active any more, the newest occurrence gives them alone.
        # A board's own words come before those of staff or a list.
        active = [member for member in self.known if member.active]
        self.contributors = sorted(active, key=attrgetter("is_from_list")) or self.known[-1:]

    def contributors_to(self, field: str) -> list[Observation]:
        """The occurrences whose value for this field is used.

        Places come from every contributor, the posting date is the earliest, and any other field comes from the
        first contributor that has it. A job is a vacancy if any contributor is one.
        """
        if field == "posted_at":
            dated = [member for member in self.known if member.facts.posted_at]
            return sorted(dated, key=attrgetter("facts.posted_at"))[:1]
        if field == "graduation_open":  # It belongs to the years that it was read with.
            givers = [] if "graduation_years" in self.overrides else self.contributors_to("graduation_years")
            return [member for member in givers if member.facts.graduation_open]
        unknown = getattr(UNKNOWN, field)
        with_value = [member for member in self.contributors if getattr(member.facts, field) != unknown]
        if field == "vacancy" and len(with_value) < len(self.contributors):
            return []
        return with_value if field == "locations" else with_value[:1]

    @property
    def first_seen_at(self) -> datetime:
        return self.members[0].first_seen_at

    @property
    def is_dated_late(self) -> bool:
        """A job cannot have been posted after Ladder saw it, so such a date has been moved or is in the future."""
        dates = [member.facts.posted_at for member in self.known if member.facts.posted_at]
        return bool(dates) and min(dates) > self.first_seen_at

    @cached_property
    def facts(self) -> Facts:
        if len(self.known) == 1 and not self.overrides:
            facts = self.known[0].facts
            return replace(facts, posted_at=self.first_seen_at) if self.is_dated_late else facts
        chosen = {}
        for field in Facts.__struct_fields__:
            if contributors := self.contributors_to(field):
                chosen[field] = getattr(contributors[0].facts, field)
        chosen["locations"] = self.merged_locations()
        if self.is_dated_late:
            chosen["posted_at"] = self.first_seen_at
        # Overrides are stored as JSON, so the other values are turned into JSON too, and all are read together.
        overridden = {field: value for field, value in self.overrides.items() if field != HIDDEN}
        return self.made_consistent(msgspec.convert(msgspec.to_builtins(chosen) | overridden, Facts))

    def made_consistent(self, facts: Facts) -> Facts:
        """A programme belongs to one level. The level decides, unless only the programme has been corrected."""
        if facts.program is None or fits(facts.program, facts.level):
            return facts
        if "program" in self.overrides and "level" not in self.overrides:
            return replace(facts, level=level_of_program(facts.program))
        return replace(facts, program=None)

    def merged_locations(self) -> list[Location]:
        """Every contributor's places. A place that several name is spelt as the oldest of them spells it."""
        merged: dict[object, Location] = {}
        for member in self.contributors_to("locations"):
            own = {place_key(place): place for place in member.facts.locations}
            for key, place in own.items():
                merged.setdefault(key, place)
        return list(merged.values())

    @property
    def description_from(self) -> Observation:
        return next((member for member in self.contributors if member.description_id), self.contributors[0])

    @property
    def apply_link_from(self) -> Observation:
        return next((member for member in self.contributors if member.posting.url), self.contributors[0])

    def columns(self) -> MergedColumns:
        """The columns that a job and its search document share."""
        oldest = self.members[0]
        lead = self.contributors[0]
        described = self.description_from
        columns = MergedColumns(
            company_id=lead.company_id,
            status=Job.Status.ACTIVE.value if lead.active else Job.Status.EXPIRED.value,
            level=self.facts.level,
            facts=self.facts,
            source_ids=sorted({member.source_id for member in self.members}),
            apply_to=self.apply_link_from.posting.url,
            first_seen_at=self.first_seen_at,
            backfill=oldest.backfill,
            description_id=described.description_id,
            digest=0,
        )
        # The digest covers all that a reader can notice. That leaves out which revision has the description,
        # and takes in some things that are not columns. Digests are stored, so the order of both parts matters.
        visible = {name: value for name, value in columns.items() if name not in ("description_id", "digest")}
        also_visible = (lead.company_slug, lead.company_name, described.description_digest, HIDDEN in self.overrides)
        columns["digest"] = digest(visible, also_visible)
        return columns


def level_of_program(program: Program) -> Level:
    return Level.INTERNSHIP if program in STUDENT_PROGRAMS else Level.NEW_GRAD


def fits(program: Program | None, level: Level) -> bool:
    if program == Program.MBA:  # There are internships and graduate roles for MBAs.
        return level in (Level.INTERNSHIP, Level.NEW_GRAD)
    return program is None or level == level_of_program(program)


def place_key(place: Location) -> object:
    return (place.city, place.region, place.country) if place.city else place.text
