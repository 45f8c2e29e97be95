from typing import Any

from django.db import connection
from tqdm import tqdm

from jobs.models import Job, SearchDocument
from jobs.projector import project, rebuild
from ladder.management.base import LadderCommand
from sources.plurals import counted


class Command(LadderCommand):
    help = "Write every search document again from its job. The site keeps serving meanwhile."

    def handle(self, *args: Any, **options: Any) -> None:
        project()
        jobs = 0
        with tqdm(total=Job.objects.count(), unit=" jobs", leave=False, disable=None) as progress:
            for count in rebuild():
                jobs += count
                progress.update(count)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {SearchDocument._meta.db_table}")
        documents = SearchDocument.objects.count()
        self.report(
            {"jobs": jobs, "documents": documents},
            [f"Rebuilt {counted(documents, 'document')} from {counted(jobs, 'job')}."],
        )
