from jobs.models.job import Job, Member
from jobs.models.override import Override
from jobs.models.projection import Change, OutboxEvent, SearchDocument

__all__ = ["Change", "Job", "Member", "OutboxEvent", "Override", "SearchDocument"]
