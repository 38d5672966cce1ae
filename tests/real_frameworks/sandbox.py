"""A throwaway Python environment in which a failure is induced and a remedy is applied."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

# Without these, the frameworks probe a cloud's metadata address when they are imported.
OFFLINE = {"NO_GCE_CHECK": "true", "TPU_SKIP_MDS_QUERY": "1", "JAX_PLATFORMS": "cpu"}


class Unproven(Exception):
    """A step of a proof did not go as it must."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Unproven(message)


class Sandbox:
    """A virtual environment in `folder`, on a Python that is kept under `pythons`."""

    def __init__(self, folder: Path, pythons: Path, python: str, binary: Path) -> None:
        self.folder, self.binary = folder, binary
        base = pythons / f"python{python}"
        if not base.exists():
            create = ["micromamba", "create", "-q", "-y", "-c", "conda-forge", "-p"]
            subprocess.run([*create, str(base), f"python={python}"], check=True)
        venv = folder / "venv"
        subprocess.run([base / "bin/python", "-m", "venv", venv], check=True)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("TF_", "XLA_", "CUDA_", "CONDA_", "PYTHON"))
        }
        path = f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"
        self.variables = {**inherited, **OFFLINE, "PATH": path, "VIRTUAL_ENV": str(venv)}

    def shell(self, lines: list[str]) -> subprocess.CompletedProcess[str]:
        """Runs the lines in one shell, as if pasted, up to the first that fails."""
        return subprocess.run(
            ["sh", "-e", "-c", "\n".join(lines)],
            cwd=self.folder,
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def succeed(self, lines: list[str]) -> str:
        result = self.shell(lines)
        require(result.returncode == 0, f"{lines} failed:\n{result.stdout[-3000:]}")
        return result.stdout

    def first_remedy(self, log: str, code: str) -> list[str]:
        """The commands of the first remedy for the log, which must be diagnosed as `code`."""
        result = subprocess.run(
            [self.binary, "--format", "json", "-"], input=log, capture_output=True, text=True, check=False
        )
        findings: list[dict[str, Any]] = json.loads(result.stdout)["findings"]
        codes = [finding["diagnosis"]["code"] for finding in findings]
        require(codes[:1] == [code], f"diagnosed as {codes}, not {code}:\n{log}")
        remedy = findings[0]["remedies"][0]
        require(remedy["commands"] and not remedy["placeholders"], f"{remedy['id']} cannot be pasted:\n{log}")
        return list(remedy["commands"])
