"""Queries whose SQL is built once. Only those that run for every board are worth it: use the ORM elsewhere."""

import dis
import inspect
import re
from collections.abc import Callable, Collection
from functools import cache, wraps
from typing import Any, NoReturn, ParamSpec

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Choices, Expression, Field, JSONField, Model, QuerySet
from django.db.models.query import ModelIterable, ValuesListIterable

from sources.db.statements import array, run

Arguments = ParamSpec("Arguments")
Builder = Callable[..., QuerySet[Any, Any]]
ARGUMENT = re.compile(r"%\(\d+\)s")
COMPARED_ARGUMENT = re.compile(rf" (?:=|<=?|>=?|= ANY\() ?\(*{ARGUMENT.pattern}")


class NotCompilable(TypeError):
    """The function does something that would go wrong when it runs only once."""


class Placeholder(Expression):
    """Where an argument goes in the SQL."""

    def __init__(self, index: int) -> None:
        super().__init__(output_field=Field())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class StandIn:
    """What the function is given in place of an argument. A lookup can take it, and everything else raises."""

    def __init__(self, index: int) -> None:
        self.placeholder = Placeholder(index)

    def resolve_expression(self, *args: Any, **kwargs: Any) -> Placeholder:
        return self.placeholder

    def refuse(self, *args: object) -> NoReturn:
        raise NotCompilable("An argument of a compiled query has no value yet. It can only be passed to a lookup.")

    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = refuse
    __iter__ = __len__ = __contains__ = __getitem__ = refuse
    __str__ = __repr__ = __format__ = __int__ = __float__ = __index__ = refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = __neg__ = refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = refuse


def compiled(build: Callable[Arguments, QuerySet[Any, Any]]) -> Callable[Arguments, list[Any]]:
    """Turn a function that builds a queryset into one that gives its rows: model instances, or `values_list` tuples.

    The function runs once, with stand-ins for its arguments. Whatever could differ from the ORM raises `NotCompilable`.
    Only its own body is checked for branches, so what it calls must not branch on a setting or a global either.
    """
    check_function(build)
    argument_count = len(inspect.signature(build).parameters)

    @cache
    def statement() -> tuple[QuerySet[Any, Any], str]:
        queryset = build(*map(StandIn, range(argument_count)))  # type: ignore[call-arg, arg-type]
        check_shape(queryset)
        sql, params = queryset.query.sql_with_params()
        sql %= tuple(map(written_out, params))
        check_lookups(sql)
        return queryset, sql

    @wraps(build)
    def rows(*arguments: Any, **keywords: Any) -> list[Any]:
        if keywords or len(arguments) != argument_count:
            raise NotCompilable(f"{build.__name__} takes {argument_count} argument(s), by position.")
        queryset, sql = statement()
        params = {str(index): parameter(argument) for index, argument in enumerate(arguments)}
        return shaped(queryset, run(sql, params, keep_plan=not any(map(is_many, arguments))))

    return rows


def check_function(build: Builder) -> None:
    for one in inspect.signature(build).parameters.values():
        if one.kind not in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD) or one.default is not one.empty:
            raise NotCompilable(f"`{one.name}` must be a positional argument without a default.")
    # A stand-in cannot notice `is None`, `isinstance` or a test of a setting.
    if any(step.opcode in dis.hasjrel for step in dis.get_instructions(build)):
        raise NotCompilable("A compiled query cannot branch or loop, because it would go the same way for ever.")


def check_shape(queryset: Any) -> None:
    query = queryset.query
    unsupported = {
        "values(), flat or named rows": queryset._iterable_class not in (ModelIterable, ValuesListIterable),
        "select_related()": query.select_related,
        "prefetch_related()": queryset._prefetch_related_lookups,
        "annotate() or extra()": query.annotation_select or query.extra,
        "only() or defer()": query.deferred_loading[0],
        "union() and its like": query.combinator,
        "a slice": query.is_sliced,
        "a field that converts what it reads": any(map(converts, queryset.model._meta.concrete_fields)),
    }
    for feature, is_used in unsupported.items():
        if is_used:
            raise NotCompilable(f"A compiled query cannot use {feature}.")


def check_lookups(sql: str) -> None:
    """Other lookups, such as `in` and `contains`, prepare their values in Python, and would match the wrong rows."""
    if len(ARGUMENT.findall(sql)) != len(COMPARED_ARGUMENT.findall(sql)):
        raise NotCompilable("A compiled query can only compare its arguments. For several values, use `__any`.")


def converts(field: "Field[Any, Any]") -> bool:
    """psycopg decodes plain JSON itself."""
    return hasattr(field, "from_db_value") and type(field) is not JSONField


def written_out(param: object) -> str:
    """A choice is written into the SQL, or a kept plan could not use a partial index. Any other value might vary."""
    if isinstance(param, Placeholder):
        return f"%({param.index})s"
    if not isinstance(param, Choices):
        raise NotCompilable(f"{param!r} would stay in the query for ever. Pass it as an argument.")
    return str(connection.ops.compose_sql("%s", [param.value])).replace("%", "%%")  # type: ignore[attr-defined]


def parameter(argument: Any) -> object:
    if argument is None:
        raise NotCompilable("An argument of a compiled query cannot be None, which the ORM would read as IS NULL.")
    if isinstance(argument, Model):
        raise NotCompilable("An argument of a compiled query cannot be a record. Pass its id.")
    return array(argument) if is_many(argument) else argument


def is_many(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def shaped(queryset: QuerySet[Any, Any], rows: list[Any]) -> list[Any]:
    if not queryset.query.default_cols:
        return rows
    model: type[Model] = queryset.model
    names = attribute_names(model)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


@cache
def attribute_names(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]
