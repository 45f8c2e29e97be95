from jobs.models.job import Job, Member
from jobs.models.override import Override
from jobs.models.projection import Change, FormerDocument, OutboxEvent, SearchDocument
from jobs.models.scope import Scope

__all__ = ["Change", "FormerDocument", "Job", "Member", "OutboxEvent", "Override", "Scope", "SearchDocument"]
