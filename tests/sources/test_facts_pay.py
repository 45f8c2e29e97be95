import pytest
from msgspec.structs import astuple

from sources.adapters import types
from sources.adapters.types import Place, Posting
from sources.facts.summary import Pay, facts_of, yearly


def pay_in(description, place=""):
    pay = facts_of(Posting(description=description, places=(Place(place),))).pay
    return pay and astuple(pay)


@pytest.mark.parametrize(
    ("text", "pay"),
    [
        ("PKR 60,000 per month", (60000, 60000, "PKR", "month")),
        ("The hourly rate is $31.50 - $40.", (31.5, 40, "USD", "hour")),
        ("Pay: $28/hr to $34/hr", (28, 34, "USD", "hour")),
        ("Salary between $90k and $110k, plus a bonus of $10,000.", (90000, 110000, "USD", "year")),
        ("Base pay: $70,000 - $80,000 CAD", (70000, 80000, "CAD", "year")),
        ("In Canada the salary is $70,000.", (70000, 70000, "CAD", "year")),
        ("You'll start on £34,500 a year.", (34500, 34500, "GBP", "year")),
        ("Salary: £28,000 per annum", (28000, 28000, "GBP", "year")),
        ("Gehalt: 48.000 – 52.000 € brutto pro Jahr", (48000, 52000, "EUR", "year")),
        ("Vergütung: 16,50 € pro Stunde", (16.5, 16.5, "EUR", "hour")),
        ("Gratification : 1&nbsp;200 € brut par mois", (1200, 1200, "EUR", "month")),
        ("Rémunération : 40-45k€", (40000, 45000, "EUR", "year")),
        ("Salario: 24.000 euros brutos anuales", (24000, 24000, "EUR", "year")),
        ("Salary: CHF 85'000 per year", (85000, 85000, "CHF", "year")),
        ("CTC: ₹6,00,000 - ₹8,00,000 per annum", (600000, 800000, "INR", "year")),
        ("Interns get a stipend of $6,000 per month.", (6000, 6000, "USD", "month")),
        ("Pay is up to $25 an hour.", (None, 25, "USD", "hour")),
        ("Salary: €900, for 20 hours per week", (900, 900, "EUR", None)),
        ("Pay: $3,000 bi-weekly", (3000, 3000, "USD", None)),
        ("<h3>Monthly pay</h3><p></p><p><b>$7,000</b>&mdash;<b>$8,000 USD</b></p>", (7000, 8000, "USD", "month")),
        (
            "<p>Salary range:</p><li>East: $90,000-$99,000</li><li>West: $95,000-$120,000</li>",
            (90000, 120000, "USD", "year"),
        ),
        ("Base salary: $60,000. OTE: $90,000.", (60000, 60000, "USD", "year")),
    ],
)
def test_pay_is_read_from_the_text(text, pay):
    assert pay_in(text) == pay


@pytest.mark.parametrize(
    "text",
    [
        "We raised $40M and pay well.",
        "We offer a $1,500 per year learning budget.",
        "Competitive pay and a $5,000 signing bonus.",
        "Wellness stipend of $300 per month",
        "You will close deals of $50,000 - $250,000 per year.",
        "Fair compensation, including $250/month for commuting",
        "You will manage $400,000 in annual pay runs.",
        "Customers pay $30 a month.",
        "Salary depends on 3-5 years of PHP 8.",
    ],
)
def test_other_sums_are_not_pay(text):
    assert pay_in(text) is None


@pytest.mark.parametrize(
    ("place", "currency"), [("Toronto", "CAD"), ("Sydney", "AUD"), ("Boston", "USD"), ("Mexico", None)]
)
def test_the_place_says_whose_dollars_they_are(place, currency):
    assert pay_in("Pay: $30 per hour", place) == (30, 30, currency, "hour")


@pytest.mark.parametrize(
    ("written", "period"),
    [("per-hour-wage", "hour"), ("1 YEAR", "year"), ("DAILY", "day"), ("bi-week-salary", None), ("6 MONTH", None)],
)
def test_the_vendors_pay_comes_first_and_its_period_is_known_or_null(written, period):
    posting = Posting(pay=types.Pay(10.0, None, "inr", written), description="Pay: $99 per hour")

    assert facts_of(posting).pay == Pay(10, None, "INR", period)


@pytest.mark.parametrize(("text", "period"), [("Pay: $7,000 - $8,000 per month", "month"), ("", None)])
def test_the_text_gives_the_period_that_the_vendor_left_out(text, period):
    assert facts_of(Posting(pay=types.Pay(7000.0, 8000.0, "USD"), description=text)).pay.period == period


@pytest.mark.parametrize(
    ("pay", "equivalent"),
    [
        (Pay(30, 40.5, "USD", "hour"), Pay(62400, 84240, "USD", "year")),
        (Pay(None, 1000, "EUR", "month"), Pay(None, 12000, "EUR", "year")),
        (Pay(900, 900, "EUR", None), None),
    ],
)
def test_the_yearly_equivalent_keeps_its_currency(pay, equivalent):
    assert yearly(pay) == equivalent
