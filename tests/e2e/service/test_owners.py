"""Owners, and a gate for each table, in the service."""

import json

from support.command import write
from support.service import Service


def test_each_table_has_its_labels_and_its_own_standing():
    lookup = {"exists_in": {"field": "id", "table": "a", "to": "id"}, "owner": "ann"}
    source = write("t.csv", "id,x\n1,\n")
    tables = {
        "a": {"source": source, "checks": [{"not_null": "x"}]},
        "b": {"source": source, "owner": "<crm>", "tags": ["tier1"], "checks": [lookup]},
        "c": {"source": source, "checks": [{"not_null": "id"}]},
    }
    with Service("--suite", write("s.yaml", json.dumps({"gate": "table", "tables": tables}))) as service:
        assert service.scan()["success"] is False
        assert {
            each["name"]: (each["owner"], each["gate"], each["last_scan"]["held_back"], each["held_back_by"])
            for each in service.get("tables")["items"]
        } == {"a": (None, "closed", False, []), "b": ("<crm>", "open", True, ["a"]), "c": (None, "open", False, [])}
        (scan,) = service.get("scans")["items"]
        assert [(each["gate"], each["held_back"]) for each in scan["tables"]] == [
            ("closed", False),
            ("open", True),
            ("open", False),
        ]
        assert "Gate closed" not in service.request("GET", "/tables/c").text
        assert service.get("tables/b")["checks"][0]["owner"] == "ann"
        for path in ("/", "/tables/b"):
            page = service.request("GET", path).text
            assert "owner &lt;crm&gt;, tag tier1" in page and "held back by a" in page
