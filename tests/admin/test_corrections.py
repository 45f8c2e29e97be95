"""Correcting a job's fields, in the admin and by `job set`."""

import html
import json

import pytest
from django.utils import timezone

from jobs.canonical import refresh_jobs
from jobs.models import Job, Override
from jobs.override_values import FIELDS
from jobs.projector import project
from ladder.admin.base import page_of
from sources.errors import Refusal
from tests.admin.conftest import logged_in

PAY = {"min": 20, "max": 50, "currency": "USD", "period": "hour"}
BERLIN = {"text": "Berlin", "city": "Berlin", "region": None, "country": "DE"}


def listed_job(rig, title):
    watched = rig.watch()
    watched.board.add(title, description="<p>You will work on things.</p>")
    watched.scan()
    return Job.objects.get()


@pytest.fixture
def job(rig):
    return listed_job(rig, "Risk Intern")


def form_url(job, field):
    return f"/admin/jobs/job/{job.pk}/correct/{field}/"


def test_a_corrected_level_takes_away_a_programme_of_another_level_until_it_is_withdrawn(rig, job):
    page = logged_in("reviewer").post(form_url(job, "level"), {"value": "new_grad"}, follow=True)

    assert "does not go with that level" in page.text
    assert rig.detail(job.pk).json()["program"] is None
    assert rig.titles(program="internship") == []
    [entry] = [entry for entry in rig.run("explain", job.pk)["fields"] if entry["field"] == "program"]
    assert entry["follows"] == "level"
    rig.run("job", "unset", job.pk, "level")
    assert rig.detail(job.pk).json()["program"] == "internship"


def test_the_later_of_two_corrections_that_disagree_wins(rig, job):
    rig.run("job", "set", job.pk, "level", "experienced")

    rig.run("job", "set", job.pk, "program", "rotational")
    assert rig.detail(job.pk).json()["level"] == "new_grad"

    rig.run("job", "set", job.pk, "level", "internship")
    assert rig.detail(job.pk).json()["program"] == "internship"
    assert rig.run("verify")["ok"] is True


def test_each_form_publishes_its_value(rig, job):
    reviewer = logged_in("reviewer")
    forms = {
        "title": ({"value": "Risk Analyst"}, "Risk Analyst"),
        "level": ({"value": "new_grad"}, "new_grad"),
        "program": ({"value": "rotational"}, "rotational"),
        "terms": ({"value": "autumn 2027, summer-2027"}, ["Summer 2027", "Fall 2027"]),
        "degrees": ({"value": ["phd", "master"]}, ["master", "phd"]),
        "categories": ({"first": "quant", "second": "data"}, ["quant", "data"]),
        "graduation_years": ({"value": "2028, 2027"}, [2027, 2028]),
        "graduation_open": ({"value": "or_later"}, "or_later"),
        "experience_years": ({"value": "0"}, 0),
        "department": ({"value": ""}, None),
        "employment_type": ({"value": "Contract"}, "Contract"),
        "locations": ({"text_1": "Berlin", "city_1": "Berlin", "country_1": "de"}, [BERLIN]),
        "work_mode": ({"value": "remote"}, "remote"),
        "pay": (PAY, PAY),
        "sponsorship": ({"value": "offered"}, "offered"),
        "deadline": ({"value": "2027-03-01"}, "2027-03-01"),
        "posted_at": ({"value": "2027-01-02T09:30"}, "2027-01-02T09:30:00Z"),
    }
    assert set(forms) == set(FIELDS) - {"vacancy"}

    for field, (form, _) in forms.items():
        assert reviewer.post(form_url(job, field), form).status_code == 302, field

    shown = rig.detail(job.pk).json()
    assert {field: shown[field] for field in forms} == {field: value for field, (_, value) in forms.items()}
    assert 'value="Summer 2027, Fall 2027"' in reviewer.get(form_url(job, "terms")).text
    assert 'value="2027-01-02T09:30"' in reviewer.get(form_url(job, "posted_at")).text
    assert logged_in("viewer").get(form_url(job, "title")).status_code == 403


def bad_pay(**changes):
    return "pay", json.dumps(PAY | changes), PAY | changes


@pytest.mark.parametrize(
    ("field", "typed", "form", "words"),
    [
        ("terms", '["Summer 2027"]', {"value": '["Summer 2027"]'}, "is no term"),
        (*bad_pay(min=50, max=20), "more than the highest"),
        (*bad_pay(period="hourly"), "hourly"),
        (*bad_pay(max=1e308), "less than"),
        (*bad_pay(min=-5), "at least"),
        (*bad_pay(currency="dollars"), "no currency"),
        (
            "locations",
            json.dumps([BERLIN | {"country": "Germany"}]),
            {"text_0": "Berlin", "country_0": "Germany"},
            "no country code",
        ),
        ("deadline", "0001-01-01", {"value": "0001-01-01"}, "in the year 1."),
        ("posted_at", "0001-01-01T00:00:00+05:00", {"value": "0001-01-01T00:00"}, "in the year 1."),
        ("title", " ", {"value": " "}, "cannot be empty"),
    ],
)
def test_a_bad_value_is_refused_by_the_command_and_by_the_form(rig, job, field, typed, form, words):
    with pytest.raises(Refusal, match=words):
        rig.run("job", "set", job.pk, field, typed)

    page = logged_in("reviewer").post(form_url(job, field), form)

    assert words in html.unescape(str(page.context["form"].errors))
    assert not Override.objects.exists()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("terms", ['["Summer 2027"]']),
        ("pay", PAY | {"min": 50, "max": 20, "period": "hourly"}),
        ("pay", PAY | {"max": 1e18}),
        ("locations", [BERLIN | {"country": "Germany"}]),
        ("deadline", "0001-01-01"),
        ("posted_at", "0001-01-01T00:00:00Z"),
    ],
)
def test_a_value_that_the_released_version_accepted_still_displays(rig, job, field, value):
    posting = job.members.get().occurrence
    Override.objects.create(occurrence=posting, field=field, value=value, by="tests", at=timezone.now())
    refresh_jobs([posting.pk], timezone.now())
    project()
    reviewer = logged_in("reviewer")

    for url in ("/", f"/jobs/{job.pk}/", "/api/v1/jobs/", "/admin/jobs/override/", page_of(job), form_url(job, field)):
        assert reviewer.get(url).status_code == 200, url
    assert rig.titles() == ["Risk Intern"]


def test_an_unknown_level_says_why(rig):
    job = listed_job(rig, "Risk Analyst")

    assert "The title names no level" in logged_in("viewer").get(page_of(job)).text
    assert "The description does not" in rig.text("explain", job.pk)
