"""The way that a live request takes: a name is resolved and checked, and the answer comes over TLS."""

import ssl

import pytest
import trustme

from ladder.simulator import Simulator
from ladder.simulator.board import Answer
from scans.gateway import transport
from sources.adapters.types import Request


@pytest.fixture
def ask(monkeypatch, tmp_path):
    """Asks a loopback server, whose certificate is for `name`, as if its address were public."""
    authority, bundle = trustme.CA(), tmp_path / "trusted.pem"
    authority.cert_pem.write_to_path(bundle)
    monkeypatch.setattr(transport, "is_public", lambda address: True)
    monkeypatch.setattr("certifi.where", lambda: str(bundle))
    transport.tls_context.cache_clear()

    def ask(answer, name="localhost", issuer=authority):
        simulator, context = Simulator(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        issuer.issue_cert(name).configure_cert(context)
        simulator.server.socket = context.wrap_socket(simulator.server.socket, server_side=True)
        simulator.pages["board.example/"] = answer
        with simulator:
            url = f"https://localhost:{simulator.server.server_port}/board.example/"
            return transport.send(Request(url), {}, max_bytes=1000)

    yield ask
    transport.connections().close()
    transport.tls_context.cache_clear()


def test_trusted_hosts_answer_and_the_certificates_are_loaded_once(ask, monkeypatch):
    loads, load = [], ssl.SSLContext.load_verify_locations
    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", lambda *a, **k: loads.append(1) or load(*a, **k))

    replies = [ask(Answer(200, b"jobs")) for _ in range(2)]

    assert ([(reply.status, reply.body) for reply in replies], len(loads)) == ([(200, b"jobs")] * 2, 1)


@pytest.mark.parametrize("certificate", [{"name": "elsewhere.example"}, {"issuer": trustme.CA()}])
def test_a_certificate_for_another_name_or_from_a_stranger_is_refused_in_words(ask, certificate):
    reply = ask(Answer(200, b"jobs"), **certificate)

    assert (reply.status, reply.reason, "certificate verify failed" in reply.error) == (0, "network", True)


@pytest.mark.parametrize(("delivery", "reason"), [("drip", "too_slow"), ("cut", "cut_off")])
def test_an_answer_that_drips_or_is_cut_off_gives_no_body(ask, settings, delivery, reason):
    settings.LADDER_RESPONSE_SECONDS = 0.5

    reply = ask(Answer(200, b"jobs", delivery=delivery))

    assert (reply.reason, reply.body) == (reason, b"")
