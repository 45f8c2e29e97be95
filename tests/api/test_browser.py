"""The site in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 320, "height": 640}


def test_a_student_searches_filters_and_applies_on_a_phone_without_javascript(shared_rig, site, browser):
    watched, employer = shared_rig.watch(company="Acme"), f"{site}/robots.txt?from=ladder"
    watched.board.add("C++ Intern", location="Berlin, Germany", extra={"absolute_url": employer})
    for title in ("C++ Co-op", "Design Intern " + "x" * 80, "Senior C++ Engineer"):
        watched.board.add(title)
    watched.scan()

    page = browser.new_page(viewport=PHONE, java_script_enabled=False)
    page.goto(site)
    expect(page.locator(".card")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.get_by_role("searchbox").fill("c++")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".card")).to_have_count(2)
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_forward()
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Germany").check()
    page.get_by_label("Hide jobs that will not sponsor").check()
    page.get_by_role("button", name="Show jobs").click()
    expect(page.locator(".card")).to_have_count(1)
    page.get_by_role("link", name="C++ Intern").click()
    expect(page.get_by_text("Last seen listed")).to_be_visible()
    page.get_by_role("link", name="Apply on the employer’s site").click()
    expect(page).to_have_url(employer)

    docs, asked = browser.new_page(), []
    docs.on("request", lambda request: asked.append(request.url))
    docs.goto(f"{site}/api/v1/docs/")
    expect(docs.get_by_text("/api/v1/changes/")).to_be_visible(timeout=30_000)
    assert [url for url in asked if not url.startswith((site, "data:"))] == []
    assert serious_faults(docs) == []


def test_with_javascript_the_filters_stay_put_and_no_page_has_a_serious_accessibility_fault(shared_rig, site, browser):
    watched = shared_rig.watch(company="Acme")
    watched.board.add("Data Intern", location="Berlin, Germany", description="<p>We sponsor visas.</p>")
    watched.board.add("Sales Intern, Summer 2027", hourly_pay=(30, 40))
    watched.scan()
    page = browser.new_page(viewport=PHONE)
    page.goto(site)
    page.get_by_role("button", name="Filters").click()
    germany = page.get_by_role("checkbox", name="Germany")
    germany.scroll_into_view_if_needed()
    top = germany.bounding_box()["y"]

    germany.check()

    expect(page.get_by_role("button", name="Show 1 job")).to_be_visible()
    expect(germany).to_be_focused()
    expect(page).to_have_url(f"{site}/?country=DE")
    assert abs(germany.bounding_box()["y"] - top) < 1
    assert serious_faults(page) == []
    page.go_back()
    expect(page.locator(".card")).to_have_count(2)

    job = f"/jobs/{watched.public_id(watched.board.live[0])}/"
    searches = ("/?term=summer-2027", "/companies/acme/?q=nothing", "/companies/")
    for path in (*searches, job, f"{job}report/", "/suggest/", "/about/", "/nothing/"):
        page.goto(site + path)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
        assert serious_faults(page) == [], path


def serious_faults(page):
    violations = Axe().run(page).response["violations"]
    serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    return [(violation["id"], node["html"]) for violation in serious for node in violation["nodes"]]
