from sources.models.company import Company
from sources.models.policy import PolicyDecision
from sources.models.source import Source

__all__ = ["Company", "PolicyDecision", "Source"]
