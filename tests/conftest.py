import gc
import shutil
import signal
import subprocess
from datetime import UTC, datetime

import pytest
import time_machine
from django.conf import settings as django_settings
from playwright.sync_api import sync_playwright

from ladder.services.postgres import Postgres
from ladder.services.ready import stop_servers
from ladder.simulator import Simulator
from tests.rig import Installation, Rig


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it creates the test database, and tears it down afterwards."""
    server = Postgres(django_settings.LADDER_HOME)
    with server.turn():
        server.start()
    with server.connect() as connection:
        connection.execute("ALTER SYSTEM SET fsync = off")
        # It cannot see into a test's transaction, and would tell the planner that every table is empty.
        connection.execute("ALTER SYSTEM SET autovacuum = off")
        connection.execute("SELECT pg_reload_conf()")
    yield
    stop_servers(django_settings.LADDER_HOME)
    shutil.rmtree(django_settings.LADDER_HOME)


@pytest.fixture(scope="session")
def running_simulator():
    with Simulator() as simulator:
        yield simulator


@pytest.fixture
def simulator(running_simulator, settings):
    running_simulator.reset()
    settings.LADDER_FETCH_ORIGIN = running_simulator.origin
    return running_simulator


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2027, 1, 4, 9, tzinfo=UTC)) as traveller:
        yield traveller


@pytest.fixture
def real_pace(clock, settings, monkeypatch):
    """The default rates and pauses. A scan that waits moves the clock on, and takes no time."""
    settings.LADDER_HOST_RATE = None
    settings.LADDER_RETRY_SECONDS = 0.5
    monkeypatch.setattr("scans.gateway.waiting.sleep", clock.shift)


@pytest.fixture
def rig(db, simulator, clock, client):
    return Rig(simulator, clock, client)


@pytest.fixture
def shared_rig(transactional_db, simulator, clock, client):
    """A rig whose writes are committed, so that other threads see them."""
    return Rig(simulator, clock, client)


@pytest.fixture
def new_installation(tmp_path, running_simulator):
    """The `ladder` program as a user first runs it. It will make a data folder and private servers of its own."""
    running_simulator.reset()
    installation = Installation(tmp_path / "home", running_simulator)
    yield installation
    installation.close()


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory, running_simulator):
    """A data folder with an empty database, whose server has stopped."""
    installation = Installation(tmp_path_factory.mktemp("migrated") / "home", running_simulator)
    try:
        installation.run("status")
        with Postgres(installation.home).connect() as connection:
            connection.execute("ALTER SYSTEM SET fsync = off")
    finally:
        installation.close()
    return installation.home


@pytest.fixture
def installation(new_installation, migrated_home):
    """One that has its database already, because copying one is much quicker than migrating."""
    subprocess.run(["cp", "-a", migrated_home, new_installation.home], check=True)  # shutil would lose the owners.
    return new_installation


@pytest.fixture
def one_batch(monkeypatch):
    """For counting queries, since each batch of the projector has its own fixed number."""
    monkeypatch.setattr("jobs.projector.BATCH", 5000)


def pytest_addoption(parser):
    parser.addoption("--histories", type=int, default=10, help="how many histories the state machine explores")
    parser.addoption("--exhaustive", action="store_true", help="also run the combinations that repeat shared code")


def pytest_configure(config):
    config.addinivalue_line("markers", "exhaustive: a combination that runs only with --exhaustive")
    # A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--exhaustive"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("exhaustive")])
        items[:] = [item for item in items if not item.get_closest_marker("exhaustive")]


def pytest_collection_finish():
    """What has been imported is there to stay, and the garbage collector need not look at it again."""
    gc.freeze()


@pytest.fixture
def browser(monkeypatch):
    """The system's Chromium."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread.
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    return browser.new_page()
