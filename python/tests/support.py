"""What the tests share. They test the installed package, and compare it with the Rust binary."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "corpus"
FIXTURES = sorted(path for path in CORPUS.glob("*/*") if path.suffix in {".log", ".txt", ".ipynb"})

SCRIPT = Path(sysconfig.get_path("scripts"), "tensordiag")
BINARY = Path(os.environ.get("TENSORDIAG_BINARY", ROOT / "target/debug/tensordiag")).resolve()

# Only a test that hangs waits this long.
PATIENCE = 120

MISSING_MODULE = "ModuleNotFoundError: No module named 'cv2'\n"
LIBDEVICE_WARNING = (
    "2024-05-01 10:00:00.000000: W external/local_xla/xla/service/gpu/llvm_gpu_backend/gpu_backend_lib.cc:530] "
    "Can't find libdevice directory ${CUDA_DIR}/nvvm/libdevice. This may result in compilation or runtime failures.\n"
)
JIT_FAILURE = "class UnknownError(Exception): pass\nraise UnknownError('JIT compilation ' + 'failed. [Op:Sqrt]')"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, timeout=PATIENCE, **options)


def binary(*arguments):
    """What the Rust binary prints."""
    assert BINARY.exists(), "run `cargo build`, or set TENSORDIAG_BINARY"
    return run(BINARY, *arguments, env={}).stdout.decode()


def binary_json(*arguments):
    return [json.loads(line) for line in binary(*arguments).split("\n") if line]


def codes(report):
    return [finding.diagnosis.code for finding in report.findings]


def native_write(text):
    """Code that writes as a C++ library does, past ``sys.stderr``."""
    return f"import os; _ = os.write(2, bytes.fromhex('{text.encode().hex()}'))"
