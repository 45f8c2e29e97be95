import pytest

from sources.adapters.types import Pay, PayRange, Place, Posting
from sources.facts import summary

LOW = PayRange(Pay(70_000, 80_000, "USD"), "Zone 3")
HIGH = PayRange(Pay(90_000, 110_000, "USD"), "Zone 1")


@pytest.mark.parametrize(
    ("place", "ranges", "pay"),
    [
        ("Austin, TX", [LOW, HIGH], (70_000, 110_000, "USD", "year")),
        ("Austin, TX", [PayRange(Pay(8000, 9500, "USD"), "Monthly pay range")], (8000, 9500, "USD", "month")),
        ("London, UK", [HIGH, PayRange(Pay(45_000, 52_000, "GBP"), "UK")], (45_000, 52_000, "GBP", "year")),
        ("Austin, TX", [PayRange(Pay(150_000, 180_000, "USD"), "OTE"), LOW], (70_000, 80_000, "USD", "year")),
        ("Austin, TX", [PayRange(Pay(30, 40, "USD"), "Interns"), HIGH], (30, 40, "USD", "hour")),
    ],
)
def test_several_ranges_give_the_span_of_those_that_apply(place, ranges, pay):
    posting = Posting(places=(Place(place),), pay=ranges[0].pay, pay_ranges=tuple(ranges))

    assert summary.facts_of(posting).pay == summary.Pay(*pay)
