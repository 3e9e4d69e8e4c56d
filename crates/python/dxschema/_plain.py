"""Turns the plain values of the compiled half into objects, by their type hints, and back."""

from __future__ import annotations

import dataclasses
import functools
import types
import typing
from typing import Any, TypeVar

from dxschema._bases import Enum, Flags

_T = TypeVar("_T")


def load(of: type[_T], plain: object) -> _T:
    """An object of a dataclass. A field that is named after a keyword, such as `class_`, has an underscore."""
    return typing.cast(_T, _load(of, plain))


def dump(value: object) -> object:
    """The reverse of `load`."""
    if dataclasses.is_dataclass(value):
        return {own.name.rstrip("_"): dump(getattr(value, own.name)) for own in dataclasses.fields(value)}
    return [dump(item) for item in value] if isinstance(value, list | tuple) else value


@functools.cache
def _fields(of: type) -> dict[str, tuple[str, Any]]:
    hints = typing.get_type_hints(of)
    return {own.name.rstrip("_"): (own.name, hints[own.name]) for own in dataclasses.fields(of)}


def _load(hint: Any, plain: Any) -> Any:
    origin = typing.get_origin(hint)
    if plain is None:
        return None
    if origin in (types.UnionType, typing.Union):
        return _load(typing.get_args(hint)[0], plain)
    if origin in (list, tuple):
        return origin(_load(typing.get_args(hint)[0], item) for item in plain)
    if origin is not None or not isinstance(hint, type):
        return plain
    if issubclass(hint, Enum | Flags):
        return hint.parse(plain)
    if dataclasses.is_dataclass(hint):
        given = {key.rstrip("_"): value for key, value in plain.items()}
        return hint(**{name: _load(own, given[key]) for key, (name, own) in _fields(hint).items() if key in given})
    return bytes.fromhex(plain) if hint is bytes and isinstance(plain, str) else plain
