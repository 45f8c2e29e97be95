"""SQL written out, for the parts of a request that never change. The ORM takes longer to build them than they run."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import BooleanField, Func

from sources.db import statements

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Condition(Func):
    """SQL for `filter`, in which `{name}` stands for the expression of that name. Text is read as a column's name."""

    output_field = BooleanField()

    def __init__(self, sql: str, /, **expressions: Any) -> None:
        super().__init__(*expressions.values())
        self.sql = sql
        self.names = list(expressions)

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **options: Any) -> tuple[str, list[Any]]:
        texts = {}
        params = {}
        for name, expression in zip(self.names, self.get_source_expressions(), strict=True):
            texts[name], params[name] = compiler.compile(expression)
        in_order = [param for name in PLACEHOLDER.findall(self.sql) for param in params[name]]
        return f"({self.sql.format(**texts)})", in_order


@contextmanager
def setting(name: str, text: str) -> Iterator[None]:
    """One of PostgreSQL's, for a block that only reads."""
    is_nested = connection.in_atomic_block
    with transaction.atomic():
        value("SELECT set_config(%(name)s, %(text)s, true)", name=name, text=text)
        yield
        # Inside another transaction the setting would last. Outside, a rollback could undo the request's time limit.
        transaction.set_rollback(is_nested)


def walking() -> AbstractContextManager[None]:
    """Reading through ordered indexes. The planner is not offered those of words and tags, which give only bitmaps.

    It takes words to be unrelated, so it can expect a hundred jobs with them all where it will read 100,000.
    """
    return setting("enable_bitmapscan", "off")


def value(sql: str, **params: Any) -> Any:
    """No plan is kept: a web thread's connection can outlive the first load, and with it a plan for tiny tables."""
    return statements.run(sql, params, keep_plan=False)[0][0]
