import pytest


@pytest.fixture(autouse=True)
def as_ana(monkeypatch):
    monkeypatch.setenv("SLUICE_USER", "ana")
