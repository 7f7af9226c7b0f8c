import os
import signal
import uuid

import pytest
from hypothesis import HealthCheck, settings

from support.histories import PostgresHistory, SqliteHistory
from support.servers import start_postgres

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# These need more than `make test` has, so each runs only when it is named.
collect_ignore = ["conformance", "spark", "browser", "package", "fuzz"]
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# A shell starts a background job with Ctrl-C ignored, and the tests that send it need it heard.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A worker process inherits a width from pytest, at which the text report would wrap.
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture(scope="session")
def postgres():
    with start_postgres() as server:
        yield server


@pytest.fixture
def in_sqlite():
    return SqliteHistory()


@pytest.fixture
def in_postgres(postgres):
    return PostgresHistory(postgres, f"history_{uuid.uuid4().hex}")


@pytest.fixture(params=["in_sqlite", "in_postgres"])
def history(request):
    return request.getfixturevalue(request.param)
