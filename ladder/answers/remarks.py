"""What several answers have to point out."""

from collections.abc import Collection

from jobs.models import Member
from scans.models import Occurrence
from sources.plurals import counted


def still_listed_elsewhere(expired: Collection[int]) -> str:
    """Why fewer jobs leave than postings expire. Empty if none has another open posting."""
    jobs = Member.objects.filter(occurrence__any=expired).values("job")
    others = Member.objects.filter(job__in=jobs, occurrence__status=Occurrence.Status.ACTIVE)
    staying = others.values("job").distinct().count()
    return f"{counted(staying, 'job stays', 'jobs stay')} open through another posting." if staying else ""
