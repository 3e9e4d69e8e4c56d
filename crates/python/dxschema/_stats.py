"""What a shader costs."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True, slots=True)
class Stats:
    """What `dxschema stats --json` gives. It describes the compiled code, and not what a driver makes of it."""

    hash: str
    """The digest by which its PDB is found, in hexadecimal."""
    program: str
    """The MD5 of its code. Shaders that share it are the same program."""
    size: int
    instructions: int
    blocks: int
    loops: int
    loop_depth: int
    live_values: int
    group_shared_bytes: int
    counters: dict[str, int]
    """Instructions by kind, and the bytes of arrays."""
