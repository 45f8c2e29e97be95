"""One job from several occurrences: which of them gives each fact."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import msgspec

from jobs.models import Job
from jobs.observations import Observation
from sources.digests import digest
from sources.facts.summary import Facts, Location

UNKNOWN = Facts()
HIDDEN = "hidden"


class JobMerger:
    """The occurrences that a job is portrayed from, and what reviewers have overridden."""

    def __init__(self, members: list[Observation], overrides: Mapping[str, Any]) -> None:
        self.members = sorted(members, key=lambda member: member.occurrence_id)
        self.overrides = overrides
        self.known = [member for member in self.members if member.posting.title]
        # The oldest active occurrence leads, and the other active ones fill its gaps. Once none is, the newest speaks.
        self.contributors = [member for member in self.known if member.active] or self.known[-1:]

    def contributors_to(self, field: str) -> list[Observation]:
        """Those whose value is used: all for places, the earliest for the posting date, else the first that knows."""
        if field == "posted_at":
            dated = [(member.facts.posted_at, member.occurrence_id, member) for member in self.known]
            return [member for *_, member in sorted(entry for entry in dated if entry[0])[:1]]
        knowing = [member for member in self.contributors if getattr(member.facts, field) != getattr(UNKNOWN, field)]
        return knowing if field == "locations" else knowing[:1]

    @cached_property
    def facts(self) -> Facts:
        if len(self.known) == 1 and not self.overrides:
            return self.known[0].facts
        chosen = {
            field: getattr(contributors[0].facts, field)
            for field in Facts.__struct_fields__
            if (contributors := self.contributors_to(field))
        }
        places: dict[object, Location] = {}
        for member in reversed(self.contributors_to("locations")):
            own = {(one.city, one.region, one.country) if one.city else one.text: one for one in member.facts.locations}
            places = own | {key: place for key, place in places.items() if key not in own}
        overridden = {field: value for field, value in self.overrides.items() if field != HIDDEN}
        return msgspec.convert(msgspec.to_builtins(chosen | {"locations": list(places.values())}) | overridden, Facts)

    @property
    def description_from(self) -> Observation:
        return next((member for member in self.contributors if member.description_id), self.contributors[0])

    @property
    def apply_link_from(self) -> Observation:
        return next((member for member in self.contributors if member.posting.url), self.contributors[0])

    def columns(self) -> dict[str, Any]:
        """The columns that a job and its search document share."""
        first, lead = self.members[0], self.contributors[0]
        noticeable = {
            "company_id": lead.company_id,
            "status": Job.Status.ACTIVE.value if lead.active else Job.Status.EXPIRED.value,
            "level": self.facts.level,
            "facts": self.facts,
            "source_ids": sorted({member.source_id for member in self.members}),
            "apply_to": self.apply_link_from.posting.url,
            "first_seen_at": first.first_seen_at,
            "backfill": first.backfill,
        }
        unseen = (
            lead.company_slug,
            lead.company_name,
            self.description_from.description_digest,
            HIDDEN in self.overrides,
        )
        return noticeable | {
            "description_id": self.description_from.description_id,
            "digest": digest(noticeable, unseen),
        }
