"""Shows a diagnosis under the traceback of a cell that fails."""

from __future__ import annotations

import atexit
import json
import os
import shutil
import sys
import traceback
from typing import Any

from .. import _native
from .._engine import to_bytes
from .._report import Report
from .relay import Excerpt
from .taps import DescriptorTap, StreamTap

_ATTRIBUTE = "_tensordiag_watcher"
_NO_CAUSE = "tensordiag: nothing points to a cause outside your program [python-exception]"


def load(shell: Any) -> None:
    if not hasattr(shell, _ATTRIBUTE):
        setattr(shell, _ATTRIBUTE, _Watcher(shell))


def unload(shell: Any) -> None:
    if hasattr(shell, _ATTRIBUTE):
        vars(shell).pop(_ATTRIBUTE).close()


class _Watcher:
    """Follows the cells of one shell."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._is_kernel = hasattr(shell, "kernel")
        self._session = _native.Session(self._is_kernel)
        self._process = os.getpid()
        self._python_output = Excerpt()
        self._stream: StreamTap | None = None
        self._descriptor = _tap_descriptor()
        self._hooks = {"pre_run_cell": self._before_cell, "post_run_cell": self._after_cell}
        for event, hook in self._hooks.items():
            shell.events.register(event, hook)
        atexit.register(self.close)

    def close(self) -> None:
        atexit.unregister(self.close)
        for event, hook in self._hooks.items():
            self._shell.events.unregister(event, hook)
        self._release_stream()
        if self._descriptor:
            self._descriptor.close()

    def _before_cell(self, info: Any) -> None:
        # A magic such as %%capture runs a cell inside a cell.
        self._release_stream()
        self._stream = StreamTap(self._python_output)

    def _after_cell(self, result: Any) -> None:
        self._release_stream()
        # A fork shares the relay's socket, and must not take its parent's answers.
        if os.getpid() != self._process:
            return
        output = b"".join(map(_whole_lines, [self._python_output.take(), self._native_output()]))
        cell = getattr(result, "execution_count", None) or self._shell.execution_count
        report = self._session.add(cell, output, _traceback_of(getattr(result, "error_in_exec", None)))
        if report:
            self._show(Report(json.loads(report)))

    def _release_stream(self) -> None:
        if self._stream:
            self._stream.close()
            self._stream = None

    def _native_output(self) -> bytes:
        tap = self._descriptor
        try:
            return tap.take() if tap else b""
        except (OSError, EOFError, KeyboardInterrupt):
            # Its answer may yet come, and would be taken for the next cell's.
            if tap:
                tap.close()
            self._descriptor = None
            self._descriptor = _tap_descriptor()
            return b""

    def _show(self, report: Report) -> None:
        codes = [finding.diagnosis.code for finding in report.findings]
        if not codes:
            return
        if codes == ["python-exception"] and not report.unrecognized:
            # The traceback has said all that the report would.
            print(_NO_CAUSE)
        elif self._is_kernel:
            self._shell.display_pub.publish({"text/plain": str(report), "text/html": report._repr_html_()})
        else:
            is_plain = self._shell.colors.lower() == "nocolor" or bool(os.environ.get("NO_COLOR"))
            width = shutil.get_terminal_size().columns
            print("\n" + report.to_text(width=width, color=sys.stdout.isatty() and not is_plain), end="")


def _tap_descriptor() -> DescriptorTap | None:
    if os.name != "posix":
        return None
    try:
        return DescriptorTap()
    except (OSError, EOFError) as error:
        print(f"tensordiag: cannot read native output, and goes on without it: {error!r}", file=sys.stderr)
        return None


def _whole_lines(output: bytes) -> bytes:
    return output + b"\n" if output and not output.endswith(b"\n") else output


def _traceback_of(error: BaseException | None) -> bytes | None:
    """None for what is no failure of the program: an interrupt, an exit or a mistyped magic."""
    if not isinstance(error, Exception) or type(error).__module__ == "IPython.core.error":
        return None
    return to_bytes("".join(traceback.format_exception(type(error), error, error.__traceback__)))
