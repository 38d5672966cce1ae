"""Site rules and hints."""

from __future__ import annotations

import os as _os
from collections.abc import Iterable
from typing import Any, Union

from . import _native

Path = Union[str, bytes, "_os.PathLike[str]", "_os.PathLike[bytes]"]


class Rules:
    """A site's own patterns, compiled from the text of a rules file.

    A mistake raises ValueError, with its line. Rules can be reused, shared by threads and pickled.
    """

    def __init__(self, text: str) -> None:
        self._compiled = _native.Rules(text)
        self._text = text

    @classmethod
    def from_file(cls, path: Path) -> Rules:
        """Reads a rules file."""
        name = _os.fsdecode(path)
        try:
            with open(name, encoding="utf-8") as file:
                return cls(file.read())
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._text,)


def options(
    rules: Rules | None, encoding: str | None, os: str | None = None, platforms: Iterable[str] = ()
) -> _native.Options:
    if not (rules is None or isinstance(rules, Rules)):
        raise TypeError(f"rules must be Rules, not {type(rules).__name__}; Rules.from_file() reads a file")
    if isinstance(platforms, str):
        raise TypeError(f"platforms must be a list of names, such as [{platforms!r}]")
    return _native.Options(rules._compiled if rules else None, encoding, os, list(platforms))
