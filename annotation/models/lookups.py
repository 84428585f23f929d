"""`field__among=values`: like `in`, but a long list goes to the database as one parameter."""

from typing import Any

import orjson
from django.db.models import BigIntegerField, Expression, Field, ForeignObject, Lookup


class Slot(Expression):
    """Where a prepared query takes one of its arguments."""

    def __init__(self, place: int) -> None:
        super().__init__(BigIntegerField())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


@ForeignObject.register_lookup
@Field.register_lookup
class Among(Lookup):
    lookup_name = "among"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, parameters = self.process_lhs(compiler, connection)
        test = (
            "IN (SELECT value FROM json_each(%s))" if connection.vendor == "sqlite" else "= ANY(%s)"
        )
        values = self.rhs if isinstance(self.rhs, Slot) else list(self.rhs)
        return f"{column} {test}", (*parameters, as_parameter(values, connection))


def as_parameter(value: Any, connection: Any) -> Any:
    is_json = isinstance(value, list) and connection.vendor == "sqlite"
    return orjson.dumps(value).decode() if is_json else value
