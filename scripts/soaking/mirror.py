"""A reader who follows the change feed during a soak."""

from jobs.models import Change, Job, SearchDocument


class Mirror:
    """A reader who follows the change feed while everything else goes on."""

    def __init__(self) -> None:
        self.cursor = self.entries = self.doubled = 0
        self.open: set[object] = set()

    def catch_up(self) -> None:
        for change in Change.objects.filter(pk__gt=self.cursor).order_by("pk"):
            self.doubled += (change.job_id in self.open) == (change.kind in ("opened", "reopened"))
            (self.open.discard if change.kind in ("closed", "removed") else self.open.add)(change.job_id)
            self.cursor, self.entries = change.pk, self.entries + 1

    def lost(self) -> int:
        jobs = set(Job.objects.filter(status="active").values_list("pk", flat=True))
        listed = set(SearchDocument.objects.filter(status="active").values_list("pk", flat=True))
        return len(self.open ^ jobs) + len(self.open ^ listed) + Change.objects.count() - self.entries
