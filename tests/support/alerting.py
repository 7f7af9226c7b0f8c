"""A run that has something to tell its channels."""

from support.command import check, write

ORDERS = "id,total,note\n1,5,fine\n2,,seen-in-a-cell\n3,7,fine\n"


def alert(*channels, data=ORDERS, checks=({"not_null": "total"},), name="shop", env=None):
    """It has no history, so each such run sends a message."""
    suite = {"name": name, "checks": list(checks), "notify": list(channels)}
    run = check(write("orders.csv", data), suite, "--no-history", env={"no_proxy": "*", **(env or {})})
    assert run.status == 1, run
    return run


def warnings_of(run):
    return "\n".join(run.json.get("warnings", []))
