"""Typed, read-only views of JSON objects."""

from __future__ import annotations

import copy
import json
from collections.abc import Mapping
from typing import Any, Union, get_args, get_origin, get_type_hints


class Record:
    """A JSON object, with an attribute for each annotation of its class.

    It keeps the whole object, so a field from a later release survives ``to_dict`` and pickling.
    The constructor is for this package and for pickle, and is no part of the API.
    """

    __slots__ = ("_data",)
    _data: dict[str, Any]

    def __init__(self, data: dict[str, Any]) -> None:
        if not isinstance(data, dict):
            raise TypeError(
                f"{type(self).__name__}() is not to be called: diagnose(), diagnose_file() and parse() give "
                "reports and events, and Report.from_dict() and Event.from_dict() read stored ones"
            )
        self._data = data

    def __init_subclass__(cls) -> None:
        for name, annotation in get_type_hints(cls).items():
            if not name.startswith("_"):
                setattr(cls, name, _field(name, annotation))

    def to_dict(self) -> dict[str, Any]:
        """A copy of it as it stands in the command's JSON."""
        return copy.deepcopy(self._data)

    def _fields(self) -> list[str]:
        return [name for name, member in vars(type(self)).items() if isinstance(member, _Field)]

    def _other_fields(self) -> dict[str, Any]:
        declared = self._fields()
        return {name: value for name, value in self.to_dict().items() if name not in declared}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and type(other) is type(self) and other._data == self._data

    def __hash__(self) -> int:
        return hash(json.dumps(self._data, sort_keys=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data,)

    def __repr__(self) -> str:
        values = {name: getattr(self, name) for name in self._fields() if name in self._data}
        if hasattr(self, "facts"):
            values["facts"] = self.facts
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in values.items())})"


def json_of(data: Mapping[str, Any], what: str) -> str:
    if not isinstance(data, Mapping):
        raise TypeError(f"{what} must be a dict, not {type(data).__name__}")
    return json.dumps(dict(data))


class _Field(property):
    """An attribute that stands for a field of the JSON object."""


def _field(name: str, annotation: Any) -> _Field:
    def read(record: Record) -> Any:
        return _convert(record._data.get(name), annotation)

    return _Field(read)


def _convert(value: Any, annotation: Any) -> Any:
    container = get_origin(annotation)
    if container is Union:
        return None if value is None else _convert(value, get_args(annotation)[0])
    if container is list:
        return [_convert(item, get_args(annotation)[0]) for item in value or []]
    if container is dict:
        return dict(value or {})
    if annotation is bool:
        return bool(value)
    return annotation(value or {}) if issubclass(annotation, Record) else value
