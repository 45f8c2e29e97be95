import pytest

from ladder.alerts import mail, operators
from ladder.alerts.rounds import Rounds
from tests.alerts.servers import Mailbox, Receiver, link_in


def send(*, patient=False):
    return Rounds(patient=patient).run()


@pytest.fixture(scope="session")
def running_receiver():
    with Receiver() as receiver:
        yield receiver
        receiver.shutdown()


@pytest.fixture
def receiver(running_receiver):
    running_receiver.reset()
    yield running_receiver
    for gate in running_receiver.gates.values():
        gate.set()


@pytest.fixture(scope="session")
def running_mailbox():
    mailbox = Mailbox()
    yield mailbox
    mailbox.controller.stop()


@pytest.fixture
def mailbox(running_mailbox):
    running_mailbox.reset()
    return running_mailbox


@pytest.fixture
def add_alert(receiver):
    """An alert whose webhook has its name for a path."""

    def add(name="hook", search="", scheme="http"):
        return operators.add(name, search, receiver.url(name, scheme), "http://testserver")

    return add


@pytest.fixture
def board(rig):
    """A board that has had its first scan."""
    return rig.watch(jobs=1, company="Acme")


@pytest.fixture
def subscribe(rig, mailbox, client):
    """Switches e-mail on, and gives a function that subscribes and confirms as a student does."""
    mail.set_server(mailbox.url, "jobs@example.edu")

    def subscribe(address="ada@example.edu", search="", frequency="at_once"):
        client.post("/alerts/", {"email": address, "search": search, "frequency": frequency})
        send()
        assert client.post(link_in(mailbox.letters.pop(), "confirm")).status_code == 200

    return subscribe
