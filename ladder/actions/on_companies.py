"""Renaming and merging companies. A slug that was ever public keeps leading to its company."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from identity import decisions
from identity.ledger import Act
from identity.models import Move
from jobs.models import Job, Member
from ladder.pipeline.propagation import propagate_changes
from scans.models import Occurrence
from sources.company_names import MAX_NAME
from sources.errors import Refusal
from sources.locks import lock_company, lock_name
from sources.models import Company, Source


def find_company(slug: str) -> Company:
    company = Company.objects.filter(slug=slug).first()
    if company is None:
        raise Refusal(f"No company has the slug {slug!r}.", command="company list")
    return company.merged_into or company


def company_called(words: str) -> Company:
    """By its name, or else by its slug."""
    named = list(Company.objects.filter(name__iexact=words, merged_into=None).order_by("slug"))
    if len(named) == 1:
        return named[0]
    if company := Company.objects.filter(slug=words).first():
        return company.merged_into or company
    if named:
        raise Refusal(f"Several companies have that name. Give a slug: {', '.join(one.slug for one in named)}.")
    raise Refusal(f"No company has the name or slug {words!r}.")


@contextmanager
def lock_companies(company_ids: set[int]) -> Iterator[None]:
    with transaction.atomic(), ExitStack() as locks:
        lock_name("companies")
        for company_id in sorted(company_ids):
            locks.enter_context(lock_company(company_id))
        yield


def postings_of(**sources: object) -> list[int]:
    return list(Occurrence.objects.filter(**sources).values_list("pk", flat=True))


def rename(slug: str, name: str) -> Company:
    if not 0 < len(name) <= MAX_NAME:
        raise Refusal(f"A company's name must be 1 to {MAX_NAME} characters long.")
    with lock_companies({find_company(slug).pk}):
        company = find_company(slug)
        new_slug = slugify(name, allow_unicode=True)[:MAX_NAME]
        owner = Company.objects.filter(slug=new_slug).first()
        if owner and company not in (owner, owner.merged_into):
            raise Refusal(
                f"{owner} has the slug {new_slug!r}. If they are one employer, merge them instead.",
                command=f"company merge {company.slug} --into {new_slug}",
            )
        # The old slug gets a row of its own, which redirects to the company.
        former = Company(slug=company.slug, name=company.name, merged_into=company, renamed=True)
        if owner and owner != company:
            # The company is taking back an earlier slug. Free that slug, and reuse its row for the one given up.
            former.pk = owner.pk
            Company.objects.filter(pk=owner.pk).update(slug=f"-{owner.pk}")
        company.name = name
        company.slug = new_slug or company.slug
        company.name_is_guess = False
        company.save()
        if former.slug != company.slug:
            former.save()
        propagate_changes(company.pk, postings_of(source__company=company), timezone.now())
    return company


def merge(slugs: Sequence[str], into: str, by: str) -> Company:
    with lock_companies({find_company(slug).pk for slug in (*slugs, into)}):
        survivor = find_company(into)
        absorbed = {find_company(slug).pk for slug in slugs}
        if survivor.pk in absorbed:
            raise Refusal("A company cannot be merged into itself.")
        transfer(list(Source.objects.filter(company__any=absorbed)), survivor, by)
        Company.objects.filter(merged_into__any=absorbed).update(merged_into=survivor)
        Company.objects.filter(pk__any=absorbed).update(merged_into=survivor)
    return survivor


def assign(slug: str, sources: Sequence[Source], by: str) -> Company:
    """Put sources under a company. Naming a slug that was merged away revives it, which undoes that merge."""
    company = Company.objects.filter(slug=slug, renamed=False).first() or find_company(slug)
    with lock_companies({company.pk, *(source.company_id for source in sources)}):
        Company.objects.filter(pk=company.pk).update(merged_into=None)
        elsewhere = Source.objects.filter(pk__any=[source.pk for source in sources]).exclude(company=company)
        transfer(list(elsewhere), company, by)
    return company


def transfer(sources: list[Source], company: Company, by: str) -> None:
    """Put these sources, with their postings and jobs, under another company."""
    source_ids = {source.pk for source in sources}
    refuse_to_split_a_move(source_ids)
    act = Act(by, timezone.now(), f"Its source was put under {company}.")
    transferred = postings_of(source__any=source_ids)
    left_behind = decisions.sever(transferred, act).difference(transferred)
    Source.objects.filter(pk__any=source_ids).update(company=company)
    homes = Member.objects.filter(occurrence__any=transferred).values("home")
    Job.objects.filter(pk__in=homes, status=Job.Status.MERGED).update(company=company)
    propagate_changes(company.pk, transferred, act.at)
    for former in {source.company_id for source in sources}:
        staying = postings_of(source__company=former)
        propagate_changes(former, left_behind.intersection(staying), act.at, missing_or_back=staying)


def refuse_to_split_a_move(source_ids: set[int]) -> None:
    """Both boards of an unfinished move must stay under one company."""
    unfinished = Move.objects.filter(new__awaited_by_move=True, undone_at=None, completed_at=None)
    for move in unfinished.select_related("old", "new"):
        if (move.old_id in source_ids) != (move.new_id in source_ids):
            raise Refusal(f"{move.old} is moving to {move.new}. Scan the new board, or undo that move, first.")
