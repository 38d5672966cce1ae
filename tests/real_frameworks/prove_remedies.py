"""Induces failures in real TensorFlow and JAX, applies the first remedy as printed, and runs again.

Usage: TENSORDIAG_ENVS=DIR python3 prove_remedies.py PATH_TO_TENSORDIAG [CASE...]
It needs Linux on x86-64, micromamba and uv. docs/remedies.md says more.
"""

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sandbox import Sandbox, Unproven, require

TRAIN = """
import numpy, tensorflow as tf
model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
model.compile(optimizer={optimizer}, loss="mse")
model.fit(numpy.ones((4, 2)), numpy.ones((4, 1)), verbose=0)
"""
KERAS = TRAIN.format(optimizer="'sgd'")
LEGACY_KERAS = TRAIN.format(optimizer="tf.keras.optimizers.legacy.SGD()")
KERAS_3_LAYER = "import keras; keras.layers.InputLayer.from_config({'batch_shape': [None, 2]})"
JAX = "import jax; print(jax.jit(lambda x: x + 1)(1))"
KEEPS_OTHER_FLAG = "import jax; assert jax.device_count() == 2"
FLAGS = "--xla_gpu_no_such_flag=1 --xla_force_host_platform_device_count=2"

TF_24 = ("3.8", "tensorflow==2.4.4 protobuf==3.20.3")
TF_210 = ("3.9", "tensorflow==2.10.1 numpy<1.24")
TF_215 = ("3.11", "tensorflow==2.15.1")
TF_219 = ("3.11", "tensorflow==2.19.0")
TF_222 = ("3.12", "tensorflow==2.22.0")
JAX_012 = ("3.12", "jax==0.12.1")


def install(sandbox: Sandbox, pins: str, *options: str) -> None:
    if pins:
        sandbox.succeed([shlex.join(["uv", "pip", "install", "-q", *options, *pins.split()])])


def rerun(sandbox: Sandbox, case: "Case") -> list[str]:
    """The program must fail, and succeed in a shell in which the remedy was pasted."""
    install(sandbox, case.damage, "--no-deps")
    sandbox.variables |= case.variables
    (sandbox.folder / "program.py").write_text(case.program)
    failure = sandbox.shell(["python program.py"])
    require(failure.returncode != 0, "the program did not fail")
    commands = sandbox.first_remedy(failure.stdout, case.code)
    sandbox.succeed([*commands, "python program.py"])
    return commands


def libdevice_log(roots: list[str]) -> str:
    """What XLA prints on a GPU, which this test lacks, when these directories hold no libdevice."""
    prefix = "2025-01-01 10:00:00.000000: W gpu_backend_lib.cc:579]"
    return "\n".join(
        [
            f"{prefix} Can't find libdevice directory ${{CUDA_DIR}}/nvvm/libdevice.",
            "Searched for CUDA in the following directories:",
            *(f"  {root}" for root in ["./cuda_sdk_lib", *roots, "."]),
            "You can choose the search directory by setting xla_gpu_cuda_data_dir in HloModule's DebugOptions.",
            f"{prefix} libdevice is required by this HLO module but was not found at ./libdevice.10.bc",
            "error: libdevice not found at ./libdevice.10.bc\n",
        ]
    )


def holds_libdevice(root: str) -> bool:
    file = Path(root, "nvvm/libdevice/libdevice.10.bc")
    return file.is_file() and file.read_bytes().startswith(b"BC\xc0\xde")


def libdevice_in_search_list(sandbox: Sandbox, case: "Case") -> list[str]:
    """The remedy must put the file under a directory that this TensorFlow says it searches."""
    script = Path(__file__).resolve().with_name("cuda_roots.py")
    roots = sandbox.succeed([f"python {shlex.quote(str(script))} 2>/dev/null"]).splitlines()
    require(not any(map(holds_libdevice, roots)), "libdevice is there already")
    commands = sandbox.first_remedy(libdevice_log(roots), case.code)
    sandbox.succeed(commands)
    require(any(map(holds_libdevice, roots)), f"libdevice is in none of {roots}")
    return commands


def libdevice_behind_flag(sandbox: Sandbox, case: "Case") -> list[str]:
    """With the file where conda puts it, the remedy must leave it under the flag's directory."""
    install(sandbox, "nvidia-cuda-nvcc-cu11", "--target", "wheel")
    prefix = sandbox.folder / "conda"
    (prefix / "lib").mkdir(parents=True)
    shutil.move(sandbox.folder / "wheel/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc", prefix / "lib")
    sandbox.variables |= {"CONDA_PREFIX": str(prefix), "HOME": str(sandbox.folder)}
    commands = sandbox.first_remedy(libdevice_log(["/usr/local/cuda"]), case.code)
    flag, _, root = sandbox.succeed([*commands, "printenv XLA_FLAGS"]).strip().partition("=")
    require(flag == "--xla_gpu_cuda_data_dir" and holds_libdevice(root), f"libdevice is not under {root}")
    # A compiled function makes XLA read its flags, and it aborts on one that it does not know.
    compiled = "import tensorflow as tf; tf.function(tf.sqrt, jit_compile=True)(tf.ones(1))"
    sandbox.succeed([*commands, f"python -c {shlex.quote(compiled)}"])
    return commands


@dataclass(frozen=True)
class Case:
    """A healthy installation, what is done to it, and the diagnosis that must follow."""

    code: str
    stack: tuple[str, str]
    program: str = ""
    damage: str = ""
    variables: dict[str, str] = field(default_factory=dict)
    prove: Callable[[Sandbox, "Case"], list[str]] = rerun


CASES = {
    "numpy-2-on-tf-2.10": Case("numpy-version-mismatch", TF_210, KERAS, "numpy==2.0.2"),
    "numpy-2-on-tf-2.15": Case("numpy-version-mismatch", TF_215, KERAS, "numpy==2.2.6"),
    "numpy-1.24-on-tf-2.4": Case("numpy-version-mismatch", TF_24, KERAS, "numpy==1.24.4"),
    "protobuf-too-new": Case("protobuf-version-mismatch", TF_210, KERAS, "protobuf==4.25.3"),
    "protobuf-too-old": Case("protobuf-version-mismatch", TF_222, KERAS, "protobuf==5.29.6"),
    "keras-too-new": Case("keras-version-mismatch", TF_210, KERAS, "keras==2.12.0"),
    "keras-2-program": Case("keras-version-mismatch", TF_219, LEGACY_KERAS),
    "keras-3-model": Case("keras-version-mismatch", TF_215, KERAS_3_LAYER),
    "jaxlib": Case("jaxlib-version-mismatch", JAX_012, JAX, "jaxlib==0.4.38"),
    "ml-dtypes": Case("jaxlib-version-mismatch", JAX_012, JAX, "ml_dtypes==0.4.1"),
    "add-on": Case("custom-op-abi-mismatch", TF_219, "import tensorflow_text", "tensorflow-text==2.17.0"),
    "xla-flag": Case("xla-flag-invalid", JAX_012, KEEPS_OTHER_FLAG, variables={"XLA_FLAGS": FLAGS}),
    "module": Case("module-missing", TF_219, f"import yaml\n{KERAS}"),
    "libdevice-wheel": Case("libdevice-not-found", TF_219, prove=libdevice_in_search_list),
    "libdevice-flag": Case("libdevice-not-found", TF_210, prove=libdevice_behind_flag),
}


def is_proven(name: str, environments: Path, binary: Path) -> bool:
    case = CASES[name]
    python, pins = case.stack
    with tempfile.TemporaryDirectory(prefix="proof-", dir=environments) as folder:
        try:
            sandbox = Sandbox(Path(folder), environments, python, binary)
            install(sandbox, pins)
            commands = case.prove(sandbox, case)
        except Unproven as reason:
            print(f"FAILED {name}: {reason}", flush=True)
            return False
    print(f"ok     {name}: {'; '.join(commands)}", flush=True)
    return True


def main() -> int:
    names = sys.argv[2:] or list(CASES)
    if len(sys.argv) < 2 or "TENSORDIAG_ENVS" not in os.environ or not set(names) <= set(CASES):
        print(f"{__doc__}\nCases: {' '.join(CASES)}", file=sys.stderr)
        return 2
    environments = Path(os.environ["TENSORDIAG_ENVS"]).resolve()
    environments.mkdir(parents=True, exist_ok=True)
    results = [is_proven(name, environments, Path(sys.argv[1]).resolve()) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
