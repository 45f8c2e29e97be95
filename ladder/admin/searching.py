"""What an address that was pasted into a search box stands for."""

import re
from contextlib import suppress
from uuid import UUID

from django.db.models import Q

from jobs.models import Job, Member
from ladder.actions.discovery_scan import GENERIC, key_of
from scans.models import Occurrence
from sources.adapters import certain_board, read_address, recognise
from sources.adapters.posting_ids import posting_id_in
from sources.models import Source
from sources.registry import identity_of

JOB_ID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


def job_id_in(words: str) -> str:
    """The id in the address of a job's public page or admin page. Other words stay as they are."""
    found = JOB_ID.search(words)
    return found[0] if found else words


def boards_at(address: str) -> list[Source]:
    """The sources that a vendor's address, or an employer's own careers address, belongs to."""
    named = Q(pk=None)
    with suppress(ValueError):
        vendor, key = identity_of(recognise(address))
        boards = list(Source.objects.filter(vendor=vendor, key=key))
        if boards or certain_board(read_address(address)):  # A site whose vendor is a guess may be read another way.
            return boards
    with suppress(ValueError):
        named |= Q(host=read_address(address).host)
        if posting := posting_id_in(read_address(address)):
            named |= Q(discovered_from__contains=[posting.key])
        page = key_of(address)
        named |= Q(vendor=GENERIC, key=page) | Q(discovered_from__contains=[page])
    return list(Source.objects.filter(named))


def jobs_at(address: str) -> list[UUID]:
    """The jobs whose id, public page or posting this is."""
    with suppress(ValueError, Job.DoesNotExist):
        job = Job.objects.get(pk=UUID(job_id_in(address)))
        return [job.merged_into_id or job.pk]
    boards = boards_at(address)
    if boards:
        parts = read_address(address)
        postings = Occurrence.objects.filter(source__in=boards, external_id__any=[*parts.path, *parts.query.values()])
        if found := list(Member.objects.filter(occurrence__in=postings).values_list("job", flat=True)):
            return found
    elif "://" not in address:  # Without a board, the next query reads every job. A name is not worth that.
        return []
    jobs = Job.objects.filter(company__any=[board.company_id for board in boards]) if boards else Job.objects
    return list(jobs.filter(apply_to=address, merged_into=None).values_list("pk", flat=True))


def sources_at(address: str) -> list[int]:
    if boards := boards_at(address):
        return [board.pk for board in boards]
    return list(Member.objects.filter(job__any=jobs_at(address)).values_list("occurrence__source", flat=True))
