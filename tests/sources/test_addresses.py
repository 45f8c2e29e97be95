import time

import pytest

from sources.facts.description import REMOVED, without_addresses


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
        "St.Louis/Remote",
        "B.Sc.IT, b.sc or M.Sc, with torch.nn, setup.py and run.sh",
        "node.js/react and asp.net/c#",
        "Intern at Acme.com",
        "$22.50/hour, a 3.5/4.0 average, U.S./Canada",
    ],
)
def test_words_with_dots_are_not_addresses(words):
    assert without_addresses(words) == words


@pytest.mark.parametrize("unit", ["a.", "a.B/", "a@", "www.", "a-", "..", "a.b?c"])
def test_a_long_run_takes_time_in_proportion(unit):
    started = time.process_time()

    without_addresses(unit * 200_000 + ".")

    assert time.process_time() - started < 5  # Read again from each position, it would take minutes.
