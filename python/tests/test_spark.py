"""The Spark example counts what `tensordiag summary` counts. Opt in with `pytest -m spark`."""

import gzip
import os
import subprocess
import sys
import tarfile
from collections import Counter

import pytest
from support import FIXTURES, ROOT, binary_json

pytestmark = pytest.mark.spark

LOGS = 10_000


def write_logs(folder):
    contents = [path.read_bytes() for path in FIXTURES]
    for number in range(LOGS):
        job = folder / f"day-{number % 20}"
        job.mkdir(parents=True, exist_ok=True)
        log = contents[number % len(contents)]
        (job / f"{number}.log").write_bytes(gzip.compress(log) if number % 7 == 0 else log)
    (folder / ".hidden.log").write_bytes(contents[0])
    (folder / "latest").symlink_to("day-0")
    (folder / "empty.log").touch()
    (folder / "dangling.log").symlink_to("absent")
    (folder / "screenshot.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 20)
    with tarfile.open(folder / "job.tgz", "w:gz") as archive:
        archive.add(FIXTURES[0], "train.log")
    (folder / "loop.log").symlink_to("loop.log")
    write_unlistable_folder(folder)


def write_unlistable_folder(folder):
    """One whose path is too long. Permissions would not stop root."""
    name, length, parent = "d" * 200, len(os.fsencode(folder)), os.open(folder, os.O_RDONLY)
    while length < os.pathconf(folder, "PC_PATH_MAX"):
        os.mkdir(name, dir_fd=parent)
        child = os.open(name, os.O_RDONLY, dir_fd=parent)
        os.close(parent)
        parent, length = child, length + 1 + len(name)
    os.close(parent)


def test_the_table_has_the_counts_of_summary(tmp_path):
    from pyarrow import parquet

    logs, table = tmp_path / "logs", tmp_path / "findings"
    write_logs(logs)
    subprocess.run([sys.executable, ROOT / "examples/spark_findings.py", logs, table], cwd=tmp_path, check=True)
    rows = parquet.read_table(table).to_pylist()
    answers = [row for row in rows if row["position"] == 0]
    (summary,) = binary_json("summary", "--format=json", logs)

    assert len(rows) > len(answers) == summary["files"] == LOGS + 6
    assert Counter(row["outcome"] for row in answers) == {**summary["outcomes"], "refused": summary["refused"]}
    found = [row for row in answers if row["code"]]
    assert Counter(row["code"] for row in found) == {cause["code"]: cause["count"] for cause in summary["causes"]}
    assert Counter(row["retry"] for row in found) == +Counter(summary["retry"])
    faults = {fault["fingerprint"]: fault["count"] for cause in summary["causes"] for fault in cause["faults"]}
    assert Counter(row["fingerprint"] for row in found) == faults
