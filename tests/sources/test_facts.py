import pytest

from sources.adapters.types import Pay, Posting
from sources.facts.description import public_html
from sources.facts.summary import facts_of


@pytest.mark.parametrize(
    ("title", "level"),
    [
        ("Intern, Office of the Chief Economist", "internship"),
        ("Product Manager Intern", "internship"),
        ("Junior Staff Auditor", "new_grad"),
        ("Director, Internal Audit", "experienced"),
        ("Senior International Tax Analyst", "experienced"),
        ("Senior Manager, Internship Programs", "experienced"),
        ("Software Engineer", "unknown"),
    ],
)
def test_a_title_gives_the_level(title, level):
    assert facts_of(Posting(title=title)).level == level


def test_the_vendors_own_field_marks_an_internship():
    assert facts_of(Posting(title="Software Engineer", employment_type="Intern")).level == "internship"


@pytest.mark.parametrize(
    ("written", "period"),
    [("per-hour-wage", "hour"), ("1 YEAR", "year"), ("DAILY", "day"), ("bi-week-salary", None), ("6 MONTH", None)],
)
def test_a_pay_period_is_known_or_null(written, period):
    assert facts_of(Posting(title="A", pay=Pay(10.0, None, "usd", written))).pay.period == period


@pytest.mark.parametrize(
    ("written", "mode"), [("OnSite", "onsite"), ("Remote/Virtual", "remote"), ("Not Remote", None), ("Flexible", None)]
)
def test_a_work_mode_is_known_or_null(written, mode):
    assert facts_of(Posting(title="A", workplace=written)).work_mode == mode


@pytest.mark.parametrize(
    ("html", "public"),
    [
        ('<p onclick="x()" style="a">Hi<script>x()</script><img src="//x.example/a"></p>', "<p>Hi</p>"),
        ('<a href="https://x.example/">our team</a>', "our team"),
        ("See https://x.example/a?b=1&amp;c=2.", "See [address removed]."),
        (
            "(www.x.example), x.example/jobs or hr@x.example",
            "([address removed]), [address removed] or [address removed]",
        ),
        ("<span>https://x.</span><span>example</span>&nbsp;now", "[address removed]&nbsp;now"),
        ("Node.js/React, ASP.NET/C#, CI/CD, B.S./M.S.", "Node.js/React, ASP.NET/C#, CI/CD, B.S./M.S."),
    ],
)
def test_a_public_description_is_safe_and_leads_nowhere(html, public):
    assert public_html(html) == public
