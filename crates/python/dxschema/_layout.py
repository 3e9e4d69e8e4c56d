"""Lays out HLSL source."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dxschema import _native
from dxschema._plain import load
from dxschema._shader import _strings
from dxschema.reflection import Buffer


@dataclass(frozen=True, slots=True)
class Layout:
    """What `dxschema layout --json` gives."""

    cbuffers: list[Buffer]
    structs: list[Buffer]
    """Each struct that was asked for, as the element of a structured buffer."""


def layout(
    source: str | os.PathLike[str], options: Iterable[str | os.PathLike[str]] = (), *, structs: Iterable[str] = ()
) -> Layout:
    """Lays out HLSL as DXC does, from its text or from a `pathlib.Path`.

    `options` are DXC's own, such as `["-I", "include", "-Zpr"]`.
    """
    if isinstance(source, str) and re.fullmatch(r"[^;{#\n]*\.\w+", source) and not source.startswith("//"):
        raise ValueError(f"a str is the source itself; for a file, give Path({source!r})")
    path = Path("<text>" if isinstance(source, str) else source)
    data = source.encode() if isinstance(source, str) else path.read_bytes()
    words = [options] if isinstance(options, str) else [os.fspath(word) for word in options]
    buffers, elements, remarks = _native.layout(path, data, words, _strings(structs))
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)
    return load(Layout, {"cbuffers": json.loads(buffers), "structs": json.loads(elements)})
