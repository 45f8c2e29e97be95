from jobs.models.job import Job, Member
from jobs.models.projection import Change, OutboxEvent, SearchDocument

__all__ = ["Change", "Job", "Member", "OutboxEvent", "SearchDocument"]
