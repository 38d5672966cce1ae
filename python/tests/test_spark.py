"""The Spark example counts what `tensordiag summary` counts. Opt in with `pytest -m spark`."""

import gzip
import subprocess
import sys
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


def test_the_table_has_the_counts_of_summary(tmp_path):
    from pyarrow import parquet

    logs, table = tmp_path / "logs", tmp_path / "findings"
    write_logs(logs)
    subprocess.run([sys.executable, ROOT / "examples/spark_findings.py", logs, table], cwd=tmp_path, check=True)
    rows = parquet.read_table(table).to_pylist()
    answers = [row for row in rows if row["position"] == 0]
    (summary,) = binary_json("summary", "--format=json", logs)

    assert len(rows) > len(answers) == summary["files"] == LOGS + 3
    assert Counter(row["outcome"] for row in answers) == {**summary["outcomes"], "refused": summary["refused"]}
    found = [row for row in answers if row["code"]]
    assert Counter(row["code"] for row in found) == {cause["code"]: cause["count"] for cause in summary["causes"]}
    assert Counter(row["retry"] for row in found) == +Counter(summary["retry"])
    faults = {fault["fingerprint"]: fault["count"] for cause in summary["causes"] for fault in cause["faults"]}
    assert Counter(row["fingerprint"] for row in found) == faults
