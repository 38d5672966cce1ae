"""A process that passes a pipe on to standard error, and keeps a copy for whoever asks.

A thread would not do: it dies with the process that prints a failed check and aborts, and those
last words would stay in the pipe. This file runs as a script, so it imports nothing of the package.
"""

import contextlib
import os
import select
import sys
from multiprocessing.connection import Connection

_SOURCE, _TARGET = 0, 2
# No pipe holds more, so one read empties it.
_READ_SIZE = 1 << 20

_HEAD_SIZE = 1 << 20
_TAIL_SIZE = 4 << 20
_GAP = b"\n[...]\n"


class Excerpt:
    """The start and the end of some output, in bounded memory."""

    def __init__(self) -> None:
        self._bytes = bytearray()

    def add(self, chunk: bytes) -> None:
        self._bytes += chunk
        if len(self._bytes) > _HEAD_SIZE + 2 * _TAIL_SIZE:
            self._bytes[_HEAD_SIZE:-_TAIL_SIZE] = _GAP

    def take(self) -> bytes:
        taken, self._bytes = self._bytes, bytearray()
        return bytes(taken)


def _forward(chunk: bytes) -> None:
    # With the reader gone we still read, or the writers would be stopped by SIGPIPE.
    with contextlib.suppress(OSError):
        while chunk:
            try:
                chunk = chunk[os.write(_TARGET, chunk) :]
            except BlockingIOError:
                select.select([], [_TARGET], [])


def _serve(control: Connection) -> None:
    """Answers each request with what came since the last, and ends when the pipe has no writer."""
    excerpt = Excerpt()
    while True:
        select.select([_SOURCE] if control.closed else [_SOURCE, control.fileno()], [], [])
        # Asked first: whatever was written before the request is then in the pipe.
        is_asked = not control.closed and control.poll()
        if select.select([_SOURCE], [], [], 0)[0]:
            chunk = os.read(_SOURCE, _READ_SIZE)
            if not chunk:
                return
            _forward(chunk)
            excerpt.add(chunk)
        if is_asked:
            try:
                control.recv_bytes()
                control.send_bytes(excerpt.take())
            except (EOFError, OSError):
                control.close()


if __name__ == "__main__":
    # Standard output is the socket to the session.
    _serve(Connection(sys.stdout.fileno()))
