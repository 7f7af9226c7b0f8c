import pytest

from support.openapi import hold_to_description
from support.service import Service


@pytest.fixture(autouse=True)
def held_to_description(monkeypatch):
    monkeypatch.setattr(Service, "watchers", (hold_to_description,))
