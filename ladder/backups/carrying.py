"""The last step of a restore: what the replaced database had forbidden stays forbidden. Nothing is ever widened."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from jobs import overrides
from jobs.merger import HIDDEN
from jobs.models import Member, Override
from jobs.projector import project
from ladder.actions.on_sources import decide_policy
from ladder.backups import restrictions
from ladder.backups.restrictions import Decision, Hiding, NamedSource
from scans import decisions
from scans.models import Occurrence
from sources import policy
from sources.adapters.types import Board
from sources.locks import lock_name, lock_source
from sources.models import PolicyDecision, Source
from sources.policy import Grant, Signing
from sources.registry import Companies, store
from sources.text import text

Kind = PolicyDecision.Kind
CARRIED = "(Carried over a restore.)"


@dataclass
class Carried:
    revoked: list[dict[str, str]] = field(default_factory=list)
    narrowed: list[dict[str, str]] = field(default_factory=list)
    hidden: list[dict[str, str]] = field(default_factory=list)
    sources_added: list[str] = field(default_factory=list)
    paused: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        for verb, carried in (("revocation", self.revoked), ("narrower permission", self.narrowed)):
            yield from (f"Carried over: the {verb} of {one['kind']} for {one['source']}." for one in carried)
        for one in self.hidden:
            yield f'Carried over: "{text(one["title"])}" of {one["source"]} is hidden.'
        for name in self.sources_added:
            yield f"The backup lacks {name}. It was added to keep its restrictions, and may not be fetched."
        for name in self.paused:
            yield f"{name} is paused, because the backup had not approved it. It keeps its short term when resumed."


@transaction.atomic
def reapply_restrictions() -> Carried:
    """Apply the restrictions that a restore set aside, and switch their sources on again. All of it, or none."""
    carried = Carried()
    lock_name("reapply_restrictions")  # After a crash, every process that starts comes here.
    if not restrictions.are_waiting():
        return carried
    waiting: defaultdict[NamedSource, list[Decision | Hiding]] = defaultdict(list)
    for named, restriction in restrictions.take_all():
        waiting[named].append(restriction)
    companies = Companies()
    for named, own in waiting.items():
        source = Source.objects.filter(vendor=named.vendor, key=named.key).first()
        if source is None and any(map(restricts, own)):
            source = add_source(named, companies)
            carried.sources_added.append(source.name)
        if source:
            carry_source(source, own, carried)
    project()
    return carried


def restricts(restriction: Decision | Hiding) -> bool:
    """Whether it forbids something that importing its board with `--approve` would allow."""
    if isinstance(restriction, Hiding) or not restriction.allowed:
        return True
    if restriction.kind == Kind.ROBOTS_EXEMPTION:
        return False
    if restriction.expires_at and restriction.expires_at - restriction.at < policy.TERM:
        return True
    return restriction.kind == Kind.REDISTRIBUTION and not (restriction.descriptions and restriction.apply)


def add_source(named: NamedSource, companies: Companies) -> Source:
    """Or the next import of the same list would approve it, and publish its hidden jobs."""
    board, identity = Board(named.vendor, named.token, named.host), (named.vendor, named.key)
    company = companies.named(named.company, board)
    company.save()
    source = store({identity: (board, company)}, timezone.now())[identity]
    if named.status not in Source.ENABLED:
        decisions.set_status(source, Source.Status(named.status), timezone.now())
    return source


def carry_source(source: Source, own: list[Decision | Hiding], carried: Carried) -> None:
    for restriction in own:
        if isinstance(restriction, Decision):
            carry_decision(source, restriction, carried)
        elif hide(source, restriction):
            carried.hidden.append({"source": source.name, "title": restriction.title})
    for current in source.decisions.not_superseded():
        Source.objects.filter(pk=source.pk).update(**current.permissions)


def carry_decision(source: Source, later: Decision, carried: Carried) -> None:
    """Record what both this decision and the backup's allow, for the shorter of their terms."""
    restored = source.decisions.not_superseded().filter(kind=later.kind).first()
    if not takes_away(later, restored):
        return
    grant = Grant(later.allowed, later.descriptions, later.apply)
    ends = [later.expires_at or later.at]
    if restored and restored.expires_at:
        grant = Grant(grant.allowed, grant.descriptions and restored.descriptions, grant.apply and restored.apply)
        ends.append(restored.expires_at)
    signing = Signing(later.by, marked_as_carried(later.reason), later.at, term=min(ends) - later.at)
    decide_policy([source.pk], policy.only(later.kind, grant), signing)
    listed = carried.narrowed if later.allowed else carried.revoked
    listed.append({"source": source.name, "kind": later.kind})
    # Recording the short term lets it be fetched, which the backup did not allow.
    if restored is None and later.allowed and later.kind == Kind.ACQUISITION and source.status in Source.ENABLED:
        decisions.set_status(source, Source.Status.PAUSED, timezone.now())
        carried.paused.append(source.name)


def marked_as_carried(reason: str) -> str:
    return reason if reason.endswith(CARRIED) else f"{reason} {CARRIED}".strip()


def takes_away(later: Decision, restored: PolicyDecision | None) -> bool:
    if restored is None:
        return restricts(later)
    if restored.decided_at > later.at or restored.expires_at is None:
        return False  # The backup has a newer decision, or a revocation.
    if later.expires_at is None or later.expires_at < restored.expires_at:
        return True
    return (restored.descriptions and not later.descriptions) or (restored.apply and not later.apply)


def hide(source: Source, hiding: Hiding) -> bool:
    """False if the backup has it hidden already, or a newer decision shows it."""
    note = marked_as_carried(hiding.note)
    with lock_source(source) as source:
        posting = source.occurrences.filter(external_id=hiding.external_id).first() or add_posting(source, hiding)
        member = Member.objects.filter(occurrence=posting).first()
        postings = member.job.members.values("occurrence") if member else [posting.pk]
        own = Override.objects.not_superseded().filter(occurrence__in=postings, field=HIDDEN)
        is_hidden = member.job.hidden if member else own.exists()
        if is_hidden or own.filter(withdrawn=True, at__gt=hiding.at).exists():
            return False
        if member:
            overrides.hide(member.job, hiding.by, note, hiding.at)
        else:  # Its job will be hidden from the moment that a scan finds it.
            Override.objects.create(occurrence=posting, field=HIDDEN, value=True, by=hiding.by, note=note, at=hiding.at)
    return True


def add_posting(source: Source, hiding: Hiding) -> Occurrence:
    """One that the backup lacks is known by its id alone, like a row without a title."""
    posting = source.occurrences.create(
        external_id=hiding.external_id,
        ref=hiding.ref,
        status=Occurrence.Status.UNKNOWN,
        first_seen_at=hiding.first_seen_at,
        backfill=False,
    )
    if hiding.closed:
        decisions.expire(source, [posting.pk], "It had closed before a restore.", hiding.by, timezone.now())
    return posting
