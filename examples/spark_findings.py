"""Diagnoses a folder of logs with PySpark, and writes a Parquet table of the findings.

    python examples/spark_findings.py LOGS TABLE

That runs on this machine's cores and listens on loopback only. Under spark-submit, pass --submitted
to leave the master and the addresses to it. Every executor must see LOGS at the same path.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession

import tensordiag

COLUMNS = {
    "source": "string",
    "bytes": "long",
    "outcome": "string",
    "warnings": "array<string>",
    "position": "int",
    "code": "string",
    "facts": "string",
    "impact": "string",
    "confidence": "string",
    "retry": "string",
    "occurrences": "long",
    "fingerprint": "string",
    "summary": "string",
    "fix": "string",
}

# Enough tasks that one long log does not leave the other cores idle, and few enough to be cheap.
TASKS_PER_CORE = 4


def find_logs(folder: Path) -> Iterator[str]:
    """What `tensordiag summary` counts: no file that is hidden, a pipe or behind a linked folder.

    A folder that cannot be listed is given itself, and gets a refused row as an unreadable file does.
    """
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        yield str(folder)
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from find_logs(Path(entry.path))
        elif entry.is_file(follow_symlinks=False) or os.path.isfile(entry) or not os.path.exists(entry):
            yield entry.path


def rows_of(path: str) -> list[dict[str, Any]]:
    """A row for each finding, the answer at position 0. A log without findings gets one row too."""
    # A name that is not UTF-8 cannot be stored as it is.
    row: dict[str, Any] = {"source": os.fsencode(path).decode(errors="replace"), "position": 0}
    try:
        report, size = tensordiag.diagnose_file(path), os.path.getsize(path)
    except OSError:
        return [{**row, "outcome": "refused", "warnings": ["unreadable"]}]
    row["bytes"] = size
    row["outcome"] = "refused" if report.is_refused else report.outcome
    row["warnings"] = [warning.code for warning in report.warnings]
    findings = [] if report.is_refused else report.findings
    return [{**row, "position": index, **columns_of(finding)} for index, finding in enumerate(findings)] or [row]


def columns_of(finding: tensordiag.Finding) -> dict[str, Any]:
    return {
        "code": finding.diagnosis.code,
        "facts": json.dumps(finding.diagnosis.facts),
        "impact": finding.impact,
        "confidence": finding.confidence,
        "retry": finding.retry,
        "occurrences": finding.occurrences,
        "fingerprint": finding.fingerprint,
        "summary": finding.summary,
        "fix": next((remedy.title for remedy in finding.remedies), None),
    }


def findings_table(spark: SparkSession, paths: list[str]) -> DataFrame:
    """Only the paths pass through Spark. Each log is read, and decompressed, by the worker that diagnoses it."""
    context = spark.sparkContext
    rows = context.parallelize(paths, context.defaultParallelism * TASKS_PER_CORE).flatMap(rows_of)
    return spark.createDataFrame(rows, ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items()))


def local_session(cores: str) -> SparkSession:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["PYSPARK_PYTHON"] = sys.executable
    builder = SparkSession.builder.appName("tensordiag").master(f"local[{cores}]")
    builder = builder.config("spark.driver.host", "127.0.0.1").config("spark.driver.bindAddress", "127.0.0.1")
    return builder.config("spark.ui.enabled", "false").getOrCreate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("logs", type=Path, help="the folder of logs")
    parser.add_argument("table", help="where to write the table, which must not exist yet")
    parser.add_argument("--cores", default="*", help="how many local cores to use (default: all)")
    parser.add_argument("--submitted", action="store_true", help="use the session that spark-submit describes")
    args = parser.parse_args()
    if not os.path.isdir(args.logs):
        parser.error(f"{args.logs} is not a folder")
    paths = list(find_logs(args.logs.resolve()))

    spark = SparkSession.builder.getOrCreate() if args.submitted else local_session(args.cores)
    try:
        started = time.perf_counter()
        findings_table(spark, paths).write.parquet(args.table)
        seconds = time.perf_counter() - started

        answers = spark.read.parquet(args.table).where("position = 0")
        answers.groupBy("outcome", "code").count().orderBy("count", ascending=False).show(20, truncate=False)
        megabytes = (answers.groupBy().sum("bytes").collect()[0][0] or 0) / 1e6
        print(f"{len(paths)} logs, {megabytes:.1f} MB, diagnosed and written in {seconds:.1f} s")
    finally:
        spark.stop()


if __name__ == "__main__":
    main()
