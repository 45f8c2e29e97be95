"""A measured impact is the change in the public listing, and a preview is that impact with nothing changed."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from ladder.actions import on_sources
from ladder.impact.measuring import measure, preview
from ladder.impact.wording import in_words
from ladder.pipeline.scanning import scan_source
from sources.errors import Refusal
from sources.locks import lock_source
from sources.plurals import counted


def test_a_preview_says_what_will_happen_and_changes_nothing(rig):
    watched = rig.watch()
    watched.board.add("Software Intern")
    watched.board.add("Staff Engineer")
    watched.scan()

    _, impact = preview(lambda: on_sources.retire(watched.source, "ann"))

    assert in_words(impact, future=True) == "2 jobs (1 early-career) will leave the public site."
    assert watched.source.is_enabled
    assert len(rig.jobs()) == 2


def test_a_preview_gives_up_on_an_employer_that_a_scan_has_locked(shared_rig, monkeypatch):
    monkeypatch.setattr("ladder.impact.measuring.PREVIEW_LOCK_WAIT", "50ms")
    source = shared_rig.watch(jobs=1).source

    def preview_retiring():
        try:
            preview(lambda: on_sources.retire(source, "ann"))
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, lock_source(source), pytest.raises(Refusal, match="Try again in a moment"):
        pool.submit(preview_retiring).result(timeout=10)


def test_a_change_is_measured_before_it_is_published(rig):
    watched = rig.watch(jobs=2)
    listed = {job["id"] for job in rig.jobs()}

    _, impact = measure(lambda: on_sources.retire(watched.source, "ann"))

    assert set(map(str, impact.leave)) == listed


def test_tasks_that_open_and_close_are_counted(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(5)

    _, scanned = measure(lambda: scan_source(watched.source))
    _, retired = measure(lambda: on_sources.retire(watched.source, "ann"))

    assert in_words(scanned) == "The public site did not change. 1 review task opened (mass expiry suspected)."
    assert retired.tasks_closed == scanned.tasks_opened


@pytest.mark.parametrize(("number", "words"), [(0, "0 postings"), (1, "1 posting"), (1200, "1,200 postings")])
def test_counts_have_the_right_plural(number, words):
    assert counted(number, "posting") == words


def test_an_action_sent_after_the_login_expired_is_not_dropped_in_silence(db):
    page = Client().post(reverse("admin:sources_source_changelist"), {"action": "retire"}, follow=True)

    assert "Your login had expired, so nothing was done." in page.text
