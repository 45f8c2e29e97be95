"""The API does what its OpenAPI document says."""

import requests
import schemathesis
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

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
