import os

import pytest

from evidesk.catalog import MODELS
from tests.support.memory import ModelKeeper
from tests.support.needs import program
from tests.support.quick import QuickRun, database_of
from tests.support.servers import Postgres
from tests.support.stack import Stack
from tests.support.system import System
from tests.support.tiny_models import tiny_base, tiny_bert

# A developer's own settings must not reach the tests, and neither must a GloVe download.
for name in [name for name in os.environ if name.startswith("EVIDESK_") and name != "EVIDESK_THREADS"]:
    del os.environ[name]
os.environ["EVIDESK_GLOVE"] = "none"


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only tests that need no server or transformer")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: needs a server, a transformer or seconds; --quick omits it")
    config.addinivalue_line("markers", "long: left to `make test-long`, to keep `make test` short")
    if config.getoption("quick"):
        config.pluginmanager.register(QuickRun())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay in one process, so that its fixtures start only once."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.stem))
        # The same test runs on PostgreSQL, and the page's tests run on SQLite.
        if item.get_closest_marker("slow") and database_of(item) == "sqlite":
            item.add_marker(pytest.mark.long)


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    os.environ["EVIDESK_DATA_DIR"] = str(tmp_path_factory.mktemp("default-data"))


@pytest.fixture(scope="session")
def _model_keeper():
    return ModelKeeper()


@pytest.fixture(scope="module", autouse=True)
def _bounded_memory(_model_keeper):
    yield
    _model_keeper.unload_if_large()


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """One `evidesk up` on Redis for each of pytest's processes. Tests make their own accounts in it."""
    program("redis-server", "valkey-server")
    with Stack(tmp_path_factory.mktemp("stack")) as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def _system(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").create_database() if request.param == "postgresql" else None
    return System(tmp_path_factory.mktemp("system"), database_url=url)


@pytest.fixture
def system(_system):
    """The services in this process, on each database. Tests share it, and make their own accounts."""
    _system.forget_jobs()
    return _system


@pytest.fixture
def checker(system):
    return system.checker()


@pytest.fixture(scope="session")
def untrained_bert(tmp_path_factory):
    return str(tiny_bert(tmp_path_factory.mktemp("untrained")))


@pytest.fixture(scope="session")
def bases(tmp_path_factory):
    """A tiny stand-in for each pre-trained base in the catalogue, by name."""
    folder = tmp_path_factory.mktemp("bases")
    return {name: tiny_base(name, folder) for name in {info.base for info in MODELS.values() if info.base}}
