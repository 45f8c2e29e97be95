"""Joining a company that only lists have named with the one whose board turns out to have the same posting.

An address on the employer's own site does not say which board it belongs to. That shows once the board is scanned.
"""

from datetime import datetime

from django.db.models import OuterRef, Subquery

from identity.matching import BY
from identity.models import Signature
from ladder.actions import on_companies
from ladder.pipeline import completing
from ladder.pipeline.listed import open_list_postings
from scans.models import Deferred
from sources.adapters.listed import LIST
from sources.models import ListedJob, Source
from sources.registry import board_key, identity_of


def join_companies(now: datetime) -> None:
    listed_addresses = open_list_postings().values("signature__address")
    completing.complete_all(Deferred.objects.filter(address__in=listed_addresses))
    on_a_board = Signature.objects.filter(address=OuterRef("signature__address"), names=None)
    elsewhere = on_a_board.exclude(company=OuterRef("signature__company")).values("occurrence__source")[:1]
    postings = open_list_postings().annotate(board_id=Subquery(elsewhere)).filter(board_id__isnull=False)
    for source_id, key, board_id in postings.values_list("source", "external_id", "board_id"):
        # Noting the board makes this happen once, so that a person can undo it.
        job = ListedJob.objects.current(now).filter(source=source_id, key=key, board="")
        if not job.exists():
            continue
        board = Source.objects.select_related("company").get(pk=board_id)
        listed = Source.objects.select_related("company").get(pk=source_id).company
        if listed != board.company and not listed.sources.exclude(vendor=LIST).exists():
            absorbed, survivor = (board.company, listed) if board.company.name_is_guess else (listed, board.company)
            on_companies.merge([absorbed.slug], survivor.slug, BY)
        job.update(board=board_key(identity_of(board.board)))
