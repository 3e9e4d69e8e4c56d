"""`Shader`, and the jobs that take several."""

from __future__ import annotations

import importlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypeVar, overload

from dxschema import _native
from dxschema._bases import Part
from dxschema._findings import Findings, findings
from dxschema._plain import dump, load
from dxschema._stats import Stats
from dxschema.enums import FeatureFlags
from dxschema.reflection import Reflection

Bytes: TypeAlias = bytes | bytearray | memoryview
Strictness: TypeAlias = Literal["allow_invalid", "normal", "strict"]
Constant: TypeAlias = bool | int | float | str | Sequence[bool | int | float]
_P = TypeVar("_P", bound=Part)


class Shader:
    """A compiled shader, library, effect or root signature, from DXC or FXC.

    It never changes, so threads can share it. An edit returns a new shader, which is validated before it is signed. An
    error that the input did not have raises `Error`, with the findings.
    """

    __slots__ = ("_own",)

    def __init__(self, data: Bytes) -> None:
        """Opens the bytes of a container, a PDB, an effect, a file from `-Fre` or bare bitcode."""
        self._own = _native.Shader(_bytes(data))

    @classmethod
    def _of(cls, own: _native.Shader) -> Shader:
        shader = cls.__new__(cls)
        shader._own = own
        return shader

    @classmethod
    def assemble(cls, source: str | Bytes, *, strictness: Strictness = "normal") -> Shader:
        """Builds a signed container from a DXIL listing or from bitcode."""
        return cls._of(_native.assemble(_source(source), strictness))

    def __bytes__(self) -> bytes:
        return self._own.bytes()

    def __eq__(self, other: object) -> bool:
        return bytes(self) == bytes(other) if isinstance(other, Shader) else NotImplemented

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __reduce__(self) -> tuple[type[Shader], tuple[bytes]]:
        return type(self), (bytes(self),)

    def __repr__(self) -> str:
        return f"<dxschema.Shader of {len(bytes(self))} bytes>"

    def reflect(self) -> Reflection:
        """Its stage, bindings, buffers and signatures."""
        return load(Reflection, json.loads(self._own.reflect()))

    def stats(self) -> Stats:
        """What it costs. That is counted from its code, so a stripped shader has it too."""
        return load(Stats, json.loads(self._own.stats()))

    def validate(
        self,
        *,
        root_signature: Shader | None = None,
        deny_features: FeatureFlags | int | Iterable[str] = (),
        max_shader_model: str | tuple[int, int] | None = None,
        allow: Iterable[str] = (),
        allow_unsigned: bool = False,
        deny_warnings: bool = False,
    ) -> Findings:
        """All that is wrong with it, under a project's policy. It is valid if the result is `ok`."""
        model = ".".join(map(str, max_shader_model)) if isinstance(max_shader_model, tuple) else max_shader_model
        policy: dict[str, object] = {
            "root_signature": root_signature and root_signature._own,
            "deny_features": deny_features if isinstance(deny_features, int) else 0,
            "deny_feature_names": [] if isinstance(deny_features, int) else _strings(deny_features),
            "max_shader_model": model,
            "allow": _strings(allow),
            "allow_unsigned": allow_unsigned,
            "deny_warnings": deny_warnings,
        }
        return findings(self._own.validate(policy))

    def disassemble(self, *, exact: bool = False) -> str:
        """The listing that `dxc -dumpbin` or `fxc /dumpbin` prints. `exact` loses no bit of an FXC program."""
        return self._own.disassemble(exact)

    @property
    def notes(self) -> Findings:
        """What the edit that made it brought, and did not stop it."""
        return findings(self._own.notes())

    def with_strictness(self, strictness: Strictness) -> Shader:
        """The same shader, whose edits are stopped by nothing, by errors, or by warnings too."""
        return self._of(self._own.with_strictness(strictness))

    def sign(self) -> Shader:
        """Validates it and writes its digest, as `dxv -o` does."""
        return self._of(self._own.sign())

    def strip(
        self,
        *,
        debug: bool = False,
        reflection: bool = False,
        names: bool = False,
        private: bool = False,
        root_signature: bool = False,
        parts: Iterable[str] = (),
    ) -> Shader:
        """Removes these things, or fails. `names` implies `debug` and `reflection`, and `parts` are tags."""
        chosen, tags = [debug, reflection, names, private, root_signature], _strings(parts)
        if not any(chosen) and not tags:
            raise ValueError("say what to strip, as in strip(names=True)")
        return self._of(self._own.strip(chosen, tags))

    def rebind(self, moves: Mapping[str, str] | Iterable[str]) -> Shader:
        """Moves bindings, all at once: `{"albedo": "t3", "b0": "b1,space2"}`, or `["albedo=t3"]`."""
        return self._of(self._own.rebind(_assignments(moves)))

    def specialize(
        self,
        constants: Mapping[str, Constant] | Iterable[str] = (),
        *,
        thread_group: tuple[int, int, int] | None = None,
    ) -> Shader:
        """Fixes constants, as in `{"fancy": False, "tint": (1, 0, 0, 1)}`, and removes the code that is then dead."""
        return self._of(self._own.specialize(_assignments(constants), thread_group))

    def with_program(self, source: str | Bytes) -> Shader:
        """Replaces its program by a listing or by bitcode. The other parts stay as far as they still apply."""
        return self._of(self._own.with_program(_source(source)))

    @property
    def tags(self) -> list[str]:
        """The tags of its parts, in order."""
        return self._own.tags()

    def part_bytes(self, tag: str) -> bytes:
        """The data of a part. It raises `KeyError` if there is none with this tag."""
        data = self._own.part_bytes(tag)
        if data is None:
            raise KeyError(tag)
        return data

    @overload
    def part(self, tag: str) -> Any: ...

    @overload
    def part(self, tag: str, of: type[_P]) -> _P: ...

    def part(self, tag: str, of: type[Part] = Part) -> Any:
        """A copy of a part, as an object of `dxschema.parts`. It raises `KeyError` if there is none with this tag.

        `of` tells a type checker which class to expect.
        """
        found = self._own.part(tag)
        if found is None:
            raise KeyError(tag)
        # That module is large, and most programs never need it.
        part = load(getattr(importlib.import_module("dxschema.parts"), found[0]), found[1])
        if not isinstance(part, of):
            raise TypeError(f"{tag} is a {found[0]}, not a {of.__name__}")
        return part

    def set_part(self, tag: str, part: Part | Bytes) -> Shader:
        """Adds or replaces a part, given by its fields or as bytes."""
        data = self._own.encode_part(tag, type(part).__name__, dump(part)) if isinstance(part, Part) else _bytes(part)
        return self._of(self._own.set_part(tag, data))


def link(shaders: Iterable[Shader], *, stream: int = 0) -> Findings:
    """Checks that stages, in pipeline order, fit together. `stream` is the geometry shader's that is rasterized."""
    return findings(_native.link([shader._own for shader in shaders], stream))


def _bytes(data: Bytes) -> bytes:
    return data if isinstance(data, bytes) else memoryview(data).tobytes()


def _source(source: str | Bytes) -> bytes:
    return source.encode() if isinstance(source, str) else _bytes(source)


def _strings(items: Iterable[str]) -> list[str]:
    return [items] if isinstance(items, str) else list(items)


def _assignments(given: Mapping[str, Constant] | Iterable[str]) -> list[str]:
    """The spelling of the command's options."""
    if isinstance(given, Mapping):
        return [f"{name}={_spelled(value)}" for name, value in given.items()]
    return _strings(given)


def _spelled(value: Constant) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_spelled, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
