from sources.models.company import Company
from sources.models.lists import JobList, ListChange, ListedJob
from sources.models.policy import PolicyDecision
from sources.models.source import Prompt, Source

__all__ = ["Company", "JobList", "ListChange", "ListedJob", "PolicyDecision", "Prompt", "Source"]
