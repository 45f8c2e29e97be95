"""What is no vacancy stays out of the listing, and a date is never later than the first sighting."""

from datetime import UTC, datetime

import pytest

from jobs.models import Job
from sources.adapters.types import Posting
from sources.facts.summary import facts_of, findings_of
from tests.admin.conftest import logged_in
from tests.admin.test_corrections import form_url


@pytest.mark.parametrize(
    ("title", "rule"),
    [
        ("Join our Talent Community!", "talent_pool"),
        ("Software Engineer Intern (Talent Pool)", "talent_pool"),
        ("Talent Pool - Engineers", "talent_pool"),
        ("Future Internship Opportunities", "talent_pool"),
        ("Expression of Interest: Graduate Analyst", "talent_pool"),
        ("General Application", "general_application"),
        ("Don’t see the right role?", "general_application"),
        ("Initiativbewerbung Praktikum (m/w/d)", "general_application"),
        ("Candidature spontanée - Stage", "general_application"),
        ("Summer Internship Info Session", "event"),
        ("Info Session: Software Engineer Internships", "event"),
        ("Women in Trading Insight Day 2027", "event"),
        ("Spring Hackathon 2027", "event"),
    ],
)
def test_a_title_can_show_that_there_is_no_vacancy(title, rule):
    assert findings_of(Posting(title=title))["vacancy"].rule == f"vacancy.{rule}"


@pytest.mark.parametrize(
    "title",
    [
        "Talent Community Manager",
        "Senior Director, Talent Community",
        "Talent Acquisition Intern",
        "General Application Engineer",
        "Events Marketing Intern",
        "Career Fair Coordinator",
        "Software Intern - Career Fair 2027",
        "Marketing Intern, Webinar",
        "Future Leaders Summer Internships",
        "Cashier - Open Evening Shift",
        "Future of Work Internships",
        "Data Pipeline Intern",
        "Pool Attendant",
        "Software Intern - Summer Session",
    ],
)
def test_a_job_about_such_things_is_a_vacancy(title):
    assert facts_of(Posting(title=title)).vacancy is True


@pytest.mark.parametrize(
    ("text", "vacancy"),
    [
        ("Please note that this is not an active job opening.", False),
        ("This posting is part of our engineering talent pool.", False),
        ("If you are not chosen, we will add you to our talent pool.", True),
        ("This is not an open-ended contract.", True),
    ],
)
def test_a_description_counts_only_where_it_says_so_of_itself(text, vacancy):
    assert facts_of(Posting(title="Engineer", description=f"<p>{text}</p>")).vacancy is vacancy


def test_a_prospect_post_is_on_no_public_route_until_staff_overrule(rig, client):
    watched = rig.watch("greenhouse")
    watched.board.add("Robotics Intern", extra={"internal_job_id": None})
    watched.scan()
    job = Job.objects.get()
    reviewer = logged_in("reviewer")

    assert rig.jobs() == []
    for path in (f"/api/v1/jobs/{job.pk}/", f"/jobs/{job.pk}/", f"/jobs/{job.pk}/apply/"):
        assert client.get(path).status_code == 404
    assert client.get("/api/v1/changes/").json()["results"] == []
    assert "Robotics Intern" in reviewer.get("/admin/jobs/job/?visibility=no_vacancy").text
    assert "vacancy.prospect_post" in reviewer.get(f"/admin/jobs/job/{job.pk}/change/").text
    assert rig.run("verify")["ok"] is True

    reviewer.post(form_url(job, "vacancy"), {"value": "yes"})
    assert [listed["title"] for listed in rig.jobs()] == ["Robotics Intern"]

    rig.run("job", "set", str(job.pk), "vacancy", "no")
    assert rig.jobs() == []
    assert rig.run("verify")["ok"] is True


def test_a_posting_date_is_never_later_than_the_first_sighting(rig):
    watched = rig.watch("greenhouse")
    watched.board.add("Future Intern", posted_at=datetime(2030, 1, 1, tzinfo=UTC))
    bumped = watched.board.add("Bumped Intern")
    watched.scan()
    rig.wait(days=2)
    bumped.posted_at = datetime(2027, 1, 6, tzinfo=UTC)
    watched.board.add("Fresh Intern", posted_at=datetime(2027, 1, 5, tzinfo=UTC))
    watched.scan()

    fresh, *others = rig.jobs()

    assert fresh["title"] == "Fresh Intern"
    assert [job["posted_at"] for job in others] == [job["first_seen_at"] for job in others]
    fields = rig.run("explain", others[0]["id"])["fields"]
    assert "posted_at.first_seen/1" in [field["rule"] for field in fields]
