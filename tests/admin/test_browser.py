"""A reviewer at the desk, in a real browser."""

import pytest

from ladder.admin.base import page_of
from tests.admin.conftest import raise_every_task
from tests.factories import StaffFactory


def log_in(page, origin, role):
    user = StaffFactory(role=role)
    user.set_password("for tests")
    user.save()
    page.context.clear_cookies()
    page.goto(f"{origin}/admin/")
    page.fill("#id_username", user.username)
    page.fill("#id_password", "for tests")
    with page.expect_navigation():
        page.keyboard.press("Enter")


def press(page, key):
    page.wait_for_function("document.readyState === 'complete' && !document.getAnimations().length")
    with page.expect_navigation():
        page.keyboard.press(key)


def listing(rig):
    return sorted((job["id"], job["title"]) for job in rig.jobs())


@pytest.mark.usefixtures("transactional_db")
def test_a_reviewer_resolves_and_undoes_each_kind_of_task_and_a_viewer_cannot(shared_rig, live_server, page):
    rig = shared_rig
    origin = live_server.url
    alerts = []
    page.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.dismiss()))
    tasks = raise_every_task(rig)
    before = listing(rig)
    log_in(page, origin, "reviewer")
    jobs_gained = {
        "mass_expiry_suspected": -5,
        "scan_quarantined": 1,
        "duplicate_suspected": -1,
        "source_unreachable": -2,
    }

    for kind, task in tasks.items():
        page.goto(origin + page_of(task))
        page.keyboard.press("/")
        page.keyboard.type("Looked 1\n")  # Neither a digit nor Enter in the note answers anything.
        page.keyboard.press("Escape")
        press(page, "1")
        assert task not in rig.tasks()
        assert page.url.endswith(page_of(task)) is False  # The next task is open.
        assert len(listing(rig)) - len(before) == jobs_gained.get(kind, 0)
        press(page, "u")
        page.get_by_text("Looked 1").wait_for()
        assert listing(rig) == before
        assert task in rig.tasks()

    page.goto(origin + page_of(tasks["mass_expiry_suspected"]))
    # The wait is drawn out, so that a slow machine cannot outlast it.
    page.add_init_script("addEventListener('DOMContentLoaded', () => document.getAnimations().forEach(a => a.pause()))")
    press(page, "2")
    page.keyboard.press("1")
    button = page.locator("button[data-key='1']").bounding_box()
    page.mouse.click(button["x"] + 5, button["y"] + 5)
    page.wait_for_timeout(500)
    assert len(rig.tasks()) == 4, "a repeated key or click answered the next task"
    with page.expect_navigation():
        page.keyboard.press("u")

    page.add_init_script("addEventListener('load', () => document.getAnimations().forEach(a => a.finish()))")
    page.reload()
    page.fill("[name=to]", "jobs.lever.co/elsewhere")
    press(page, "Enter")
    page.get_by_text("until an operator approves lever:elsewhere").wait_for()
    page.wait_for_load_state()
    submit = "form => form.dispatchEvent(new Event('submit', {bubbles: true, cancelable: true}))"
    assert page.eval_on_selector("#decide", f"form => [form, form].map({submit})") == [True, False]  # A double click.

    log_in(page, origin, "viewer")
    for task in tasks.values():
        page.goto(origin + page_of(task))
        token = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken")
        form = {"csrfmiddlewaretoken": token, "action": "keep"}
        assert page.request.post(f"{origin}/admin/reviews/reviewtask/{task.pk}/decide/", form=form).status == 403
        assert page.locator("button[name=action], img[src=x]").count() == 0
    assert len(tasks) == 5
    assert len(rig.tasks()) == 5
    assert alerts == []
