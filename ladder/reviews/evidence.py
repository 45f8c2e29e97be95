"""What each kind of task is about. A task stores one of these as JSON, so renaming a field needs a migration."""

from datetime import datetime

from msgspec import Struct


class MassExpiryEvidence(Struct, frozen=True):
    held: list[int]  # The occurrences whose absence is held.


class QuarantineEvidence(Struct, frozen=True):
    reason: str
    postings: int  # A digest of the ids that the scan listed. A newer scan of the same postings changes nothing.


class DuplicateEvidence(Struct, frozen=True):
    occurrences: list[int]  # One from each job, oldest first.


class UnreachableEvidence(Struct, frozen=True):
    sources: list[int]


class IncidentEvidence(Struct, frozen=True):
    incident: int


class Message(Struct, frozen=True, omit_defaults=True):
    """What a visitor sent. Nothing in it says who they are."""

    url: str = ""
    company: str = ""
    claim: str = ""  # Of a report: closed or wrong.
    note: str = ""


class SuggestionEvidence(Struct, frozen=True):
    messages: list[Message]  # The different ones.
    count: int


class ReportEvidence(Struct, frozen=True):
    messages: list[Message]
    count: int
    occurrence: int  # The job's oldest, which finds the job again after a merge.
    check_is_due: bool = True
    checked_at: datetime | None = None
    finding: str = ""


VisitorEvidence = SuggestionEvidence | ReportEvidence
TaskEvidence = (
    VisitorEvidence
    | MassExpiryEvidence
    | QuarantineEvidence
    | DuplicateEvidence
    | UnreachableEvidence
    | IncidentEvidence
)
