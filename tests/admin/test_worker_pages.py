"""django-rq's pages in a real browser, beside a real worker."""

import threading

from ladder.services.redis import Redis
from tests.admin.test_browser import log_in
from tests.ladder.test_fleet import add_boards, blocked_until
from tests.rig import eventually


def test_the_pages_name_a_workers_boards_and_throw_no_script_error(installation, live_server, page, settings):
    release = threading.Event()
    for board in add_boards(installation, 2):
        board.fault = blocked_until(release)
    installation.run("scan", "--queue")
    installation.start("worker")
    settings.LADDER_REDIS_URL = Redis(installation.home).url
    settings.RQ_QUEUES = {"ladder": settings.RQ_QUEUES["ladder"] | {"URL": settings.LADDER_REDIS_URL}}
    errors = []
    page.on("pageerror", lambda error: errors.append(f"{page.url}: {error}"))
    log_in(page, live_server.url, "operator")
    boards = "greenhouse:acme0, greenhouse:acme1"

    def text_of(path):
        assert page.goto(f"{live_server.url}/admin/rq/{path}").status == 200
        return page.inner_text("#content")

    try:
        eventually(lambda: boards in text_of("workers/0/"))
        worker = page.get_attribute("#result_list a", "href").removeprefix("/admin/rq/")
        assert f"Scanning: {boards}" in text_of(worker)
        task = page.get_attribute(".data a", "href").removeprefix("/admin/rq/")
        assert "greenhouse:acme0" in text_of(task)
        page.click("[name=stop]")
        page.get_by_text("Nothing was stopped").wait_for()
        assert "scan_due_sources" in text_of("queues/0/started/")
        for path in ("details/", "finished/", "failed/", "scheduled/", "deferred/", ""):
            text_of(f"queues/0/{path}")
        page.check("#action-toggle")
        assert page.is_checked("input.action-select")
        installation.run("rqsuspend")
        assert "The workers are suspended" in text_of("")
    finally:
        release.set()
    assert errors == []
