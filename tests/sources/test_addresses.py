import time

import pytest

from sources.facts.addresses import REMOVED, label_without_addresses, without_addresses


@pytest.mark.parametrize(
    "address",
    [
        "jobs.acme.net/apply/4012",
        "careers.acme.com",
        "acme.com",
        "acme.com?gh_jid=101",
        "Acme.se/jobb",
        "ACME.COM/Jobs",
        "karriere.acme.at",
        "acme.at",
        "acme.no",
        "first.last+jobs@acme.io",
        "Acme.com",
        "ACME.COM",
        "Acme.AI",
        "acme.ventures",
        "Acme.co.uk",
        "Careers.Acme.Ventures",
        "Careers.Acme.Ventures/jobs/5",
        "Acme.Ventures/jobs",
        "пример.рф",
        "careers.acme.sh/jobs/5",
        "jobs.acme.md",
        "acme.sh/openings",
        "acme.com.py",
        "acme.so",
        "acme.cc",
        "Acme.Co.Uk",
        "ACME.CO.UK",
        "ACME.DE",
        "ACME.VENTURES",
        "10.1.2.3/jobs/5",
        "10.1.2.3:8080",
        "acme.com:8443/jobs/5",
        "acme.com:8443",
    ],
)
def test_a_bare_address_is_removed(address):
    assert without_addresses(f"See ({address}), or...{address}.").count(REMOVED) == 2
    assert without_addresses(f"See {address}.") == f"See {REMOVED}."


@pytest.mark.parametrize(
    "words",
    [
        "B.Tech/M.Tech Intern",
        "b.sc/m.sc, e.g. a Ph.D./M.S.",
        "Sr.Engineer/Developer",
        "St.Louis/Remote or USA.VA.Reston",
        "B.Sc.IT, b.sc or M.Sc, with torch.nn, setup.py and run.sh",
        "node.js/react and asp.net/c#",
        "C#/.NET, ASP.NET, VB.Net, Microsoft.NET, Node.js and Socket.IO",
        "a great team.You will grow.In Austin, TX.To apply, read our platforms.AI is key",
        "an M.Com or B.Com, e.g.in finance",
        "main.tf, main.cc, libc.so, Spark.ml, jobs.py, README.MD, setup.py/run.sh and main.py:42",
        "JOIN OUR TEAM.YOU WILL use version 1.2.3.4 or 1.2.3.4/5",
        "window.location.pathname and Main.java",
        "$22.50/hour, a 3.5/4.0 average, U.S./Canada",
    ],
)
def test_words_with_dots_are_not_addresses(words):
    assert without_addresses(words) == words


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("See acme.com.Apply today", f"See {REMOVED}.Apply today"),
        ("请访问acme.com了解", f"请访问{REMOVED}了解"),
    ],
)
def test_an_address_is_found_between_words_that_touch_it(written, shown):
    assert without_addresses(written) == shown


@pytest.mark.parametrize(
    ("employer", "written", "shown"),
    [
        ("Acme.com", "Acme.com is hiring", "Acme.com is hiring"),
        ("Acme.com, Inc.", "Acme.com is hiring", "Acme.com is hiring"),
        ("Acme Health", "acme.health is hiring", "acme.health is hiring"),
        ("Acme", "Acme.com is hiring", "Acme is hiring"),
        ("Acme", "See acme.com", f"See {REMOVED}"),
        ("Acme.com", "See Acme.com/jobs or jobs.acme.com", f"See {REMOVED} or {REMOVED}"),
        ("Acme.com", "See Other.com", f"See {REMOVED}"),
    ],
)
def test_an_employers_name_stays_readable(employer, written, shown):
    assert without_addresses(written, employer) == shown


def test_a_title_keeps_a_brand_and_loses_an_address():
    assert label_without_addresses("Acme.com Intern (acme.ventures)") == f"Acme.com Intern ({REMOVED})"


@pytest.mark.parametrize("unit", ["a.", "a.B/", "a@", "www.", "a-", "..", "a.b?c"])
def test_a_long_run_takes_time_in_proportion(unit):
    started = time.process_time()

    without_addresses(unit * 200_000 + ".")

    assert time.process_time() - started < 5  # Read again from each position, it would take minutes.
