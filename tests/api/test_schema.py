"""The API does what its OpenAPI document says."""

import requests
import schemathesis
from django_filters import rest_framework as filters
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from api.search.filters import JobFilterSet

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
BRIEFLY = settings(
    max_examples=8, phases=[Phase.generate], deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def fuzz(operation, site):
    @seed(1)
    @BRIEFLY
    @given(operation.as_strategy())
    def run(case):
        case.call_and_validate(base_url=site, checks=CHECKS)

    run()


def test_schemathesis_finds_no_error_and_no_mismatch(shared_rig, site):
    watched = shared_rig.watch(jobs=3, company="Acme")
    watched.board.add("Intern, Summer 2027", hourly_pay=(30, 40), extra={"application_deadline": "2027-02-01"})
    watched.scan()
    ids = [watched.public_id(job) for job in watched.board.live]
    watched.take_down(1)
    watched.scan(times=3)
    shared_rig.run("job", "merge", *ids[1:3])
    document = requests.get(f"{site}/api/v1/schema/", timeout=30).json()
    validate_schema(document)
    assert not GENERATOR_STATS
    for shape in document["components"]["schemas"].values():
        shape["additionalProperties"] = False  # So that a field which the document lacks is a mismatch too.
    schema = schemathesis.openapi.from_dict(document)

    for path in document["paths"]:
        fuzz(schema[path]["GET"], site)
    known = [schema["/api/v1/jobs/{id}/"]["GET"].Case(path_parameters={"id": one}) for one in ids]
    known.append(schema["/api/v1/companies/{slug}/"]["GET"].Case(path_parameters={"slug": "acme"}))

    answers = [case.call_and_validate(base_url=site, checks=CHECKS, allow_redirects=False) for case in known]
    assert [answer.status_code for answer in answers] == [410, 200, 301, 200, 200]


def test_a_filter_that_is_declared_in_one_place_works_everywhere(rig, client, monkeypatch):
    declared = filters.NumberFilter("yearly_pay", "lte", label="The most that it may pay in a year.")
    monkeypatch.setitem(JobFilterSet.base_filters, "max_pay", declared)
    watched = rig.watch()
    watched.board.add("Modest Intern", hourly_pay=(20, 20), extra={"application_deadline": "2027-02-01"})
    watched.board.add("Lavish Intern", hourly_pay=(90, 90), extra={"application_deadline": "2027-02-01"})
    watched.scan()

    for path in ("/api/v1/jobs/", "/", "/feeds/jobs.atom", "/feeds/deadlines.ics", "/feeds/jobs.csv"):
        body = client.get(path, {"max_pay": 50000}).content.decode()
        assert "Modest" in body
        assert "Lavish" not in body
    assert client.get("/api/v1/facets/", {"max_pay": 50000}).json()["total"] == 1
    assert len(rig.run("export", "max_pay=50000")["jobs"]) == 1
    parameters = SchemaGenerator().get_schema(public=True)["paths"]["/api/v1/jobs/"]["get"]["parameters"]
    assert {one["name"]: one["schema"] for one in parameters}["max_pay"] == {"type": "number"}
