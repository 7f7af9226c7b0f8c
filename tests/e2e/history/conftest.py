import uuid

import pytest

from support.histories import PostgresHistory, SqliteHistory


@pytest.fixture(autouse=True)
def as_ana(monkeypatch):
    monkeypatch.setenv("SLUICE_USER", "ana")


@pytest.fixture
def in_sqlite():
    return SqliteHistory()


@pytest.fixture
def in_postgres(postgres):
    return PostgresHistory(postgres, f"history_{uuid.uuid4().hex}")


@pytest.fixture(params=["in_sqlite", "in_postgres"])
def history(request):
    return request.getfixturevalue(request.param)
