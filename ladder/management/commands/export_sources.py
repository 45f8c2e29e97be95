import io
from typing import Any

from ladder.management.base import LadderCommand
from sources.adapters.listed import LIST
from sources.models import Source
from sources.source_list import write_source_list


class Command(LadderCommand):
    help = "Print every board that is not retired, as a CSV that `import_sources` takes."

    def handle(self, *args: Any, **options: Any) -> None:
        sources = Source.objects.exclude(status=Source.Status.RETIRED).exclude(vendor=LIST)
        sources = sources.select_related("company").order_by("pk")
        header = ["url", "company", "vendor"]
        rows = [[source.adapter.careers_url(source.board), source.company.name, source.vendor] for source in sources]
        write_source_list(table := io.StringIO(), header, rows)
        self.report({"rows": [dict(zip(header, row, strict=True)) for row in rows]}, [table.getvalue()])
