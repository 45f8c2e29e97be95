"""The site in a real browser."""

from playwright.sync_api import expect


def test_a_student_searches_filters_and_applies_on_a_phone_without_javascript(shared_rig, site, browser):
    watched, employer = shared_rig.watch(company="Acme"), f"{site}/robots.txt?from=ladder"
    watched.board.add("C++ Intern", location="Berlin, Germany", extra={"absolute_url": employer})
    for title in ("C++ Co-op", "Design Intern " + "x" * 80, "Senior C++ Engineer"):
        watched.board.add(title)
    watched.scan()

    page = browser.new_page(viewport={"width": 360, "height": 740}, java_script_enabled=False)
    page.goto(site)
    expect(page.locator(".card")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("searchbox").fill("c++")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".card")).to_have_count(2)
    page.get_by_role("link", name="Filters").click()
    page.get_by_role("link", name="Germany 1").click()
    expect(page.locator(".card")).to_have_count(1)
    page.get_by_role("link", name="C++ Intern").click()
    expect(page.get_by_text("Last seen on the employer’s board")).to_be_visible()
    page.get_by_role("link", name="Apply on the employer’s site").click()
    expect(page).to_have_url(employer)

    docs, asked = browser.new_page(), []
    docs.on("request", lambda request: asked.append(request.url))
    docs.goto(f"{site}/api/v1/docs/")
    expect(docs.get_by_text("/api/v1/changes/")).to_be_visible(timeout=30_000)
    assert [url for url in asked if not url.startswith((site, "data:"))] == []
