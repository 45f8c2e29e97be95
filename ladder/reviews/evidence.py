"""What each kind of task is about. A task stores one of these as JSON, so renaming a field needs a migration."""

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


TaskEvidence = MassExpiryEvidence | QuarantineEvidence | DuplicateEvidence | UnreachableEvidence | IncidentEvidence
