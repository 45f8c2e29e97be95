from typing import Any

from django.db import models

from sources.db.statements import array


class AnyOf(models.Lookup[Any]):
    """`field__any=ids`: like `in`, but as one array parameter, so that any number of values fits."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column, params = self.process_lhs(compiler, connection)
        if hasattr(self.rhs, "as_sql"):
            sql, sql_params = self.process_rhs(compiler, connection)
            return f"{column} = ANY({sql})", [*params, *sql_params]
        kind = self.lhs.output_field.cast_db_type(connection)
        return f"{column} = ANY(%s::{kind}[])", [*params, array(self.rhs)]


models.Field.register_lookup(AnyOf)
models.ForeignObject.register_lookup(AnyOf)
