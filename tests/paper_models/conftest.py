import pytest

from evidesk.settings import Settings
from tests.support.tiny_models import tiny_base, tiny_bert, tiny_glove


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path / "data", glove=str(tiny_glove(tmp_path)), device="cpu", threads=1)


@pytest.fixture(scope="session")
def untrained_bert(tmp_path_factory):
    return str(tiny_bert(tmp_path_factory.mktemp("untrained")))


@pytest.fixture(scope="session")
def bases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bases")
    return {name: tiny_base(name, folder) for name in ("bilstm-pre", "bert")}
