"""A fact together with the rule that found it and the words it rests on."""

from typing import Generic, TypeVar

from msgspec import Struct

Value = TypeVar("Value")
Found_co = TypeVar("Found_co", covariant=True)

MAX_EVIDENCE = 300


class Finding(Struct, Generic[Found_co], frozen=True, gc=False):
    value: Found_co
    rule: str
    version: int
    field: str  # The field of the Posting that was read.
    evidence: str  # The employer's own words. They may hold an address, so they are for staff.


class Rule(Struct, frozen=True):
    name: str
    version: int

    def found(self, value: Value, field: str, evidence: str) -> Finding[Value]:
        return Finding(value, self.name, self.version, field, evidence[:MAX_EVIDENCE])
