"""Times Sluice beside its peers, and checks that all give the same counts. `run.py [GROUP or part of a name]...`"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import interfaces
import results
from cases import GROUPS, Case
from peers import counts_of, peers_for
from results import Row
from timing import best
from workloads import FOLDER, OUTPUT, SLUICE, data


def time_command(case: Case) -> tuple[float, float, list[int]]:
    """The whole process, with its default report. A first run gives the peak megabytes and the counts."""
    suite = FOLDER / "suite.yaml"
    suite.write_text(json.dumps(case.suite()))
    options = [f"--{name.replace('_', '-')}={value}" for name, value in case.options().items()]
    command = [SLUICE, "check", "-s", str(suite), *options]
    if case.job != "report":
        command.append("--no-history")
    as_json = ["--format", "json"]
    if case.job == "profile":
        command, as_json = [SLUICE, "init", data(case.file)], []
    # A child of this process would start with this process's peak memory as its own.
    first = subprocess.run(["time", "-f", "%M", *command, *as_json], capture_output=True, text=True, check=False)
    if first.returncode > 1:
        sys.exit(first.stderr)
    seconds, _ = best(lambda: subprocess.run(command, capture_output=True, check=False))
    megabytes = int(first.stderr.split()[-1]) * 1024 / 1e6
    return seconds, megabytes, counts_of(case, json.loads(first.stdout)) if as_json else []


def run_case(group: str, index: int, case: Case) -> Row:
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir(parents=True)
    for each in case.sizes():
        each.suite()
    seconds, megabytes, counts = time_command(case)
    row = Row(case.name, case.file.split("-")[0], case.goal, {"command": [seconds]}, {"command": megabytes})
    expected = [counts]
    for peer in peers_for(case):
        # The shell forks, which gives the peer a peak memory of its own.
        command = ["sh", "-c", '"$@"; exit', "sh", sys.executable, str(Path(__file__).with_name("peers.py"))]
        answer = subprocess.run([*command, group, str(index), peer], stdout=subprocess.PIPE, check=True)
        row.seconds[peer], row.megabytes[peer], found = json.loads(answer.stdout)
        expected += found[len(expected) :]
        if found != expected[: len(found)]:
            sys.exit(f"{case.name}: {peer} counts {found}, not {expected}")
    shutil.rmtree(OUTPUT)
    return row


def selects(word: str, group: str, case: Case) -> bool:
    is_a_group = word in GROUPS or word in interfaces.INTERFACES
    return word == group if is_a_group else word in case.name


def main() -> None:
    wanted = sys.argv[1:] or [*GROUPS, *interfaces.INTERFACES]
    print(results.HEADER)
    for group, cases in GROUPS.items():
        for index, case in enumerate(cases):
            if any(selects(word, group, case) for word in wanted):
                results.record(run_case(group, index, case))
    for name in (word for word in wanted if word in interfaces.INTERFACES):
        interfaces.INTERFACES[name]()


if __name__ == "__main__":
    main()
