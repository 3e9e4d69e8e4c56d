"""Root signatures. Each is a `Shader`, whose bytes `CreateRootSignature` takes, and whose reflection has its text."""

from collections.abc import Iterable

from dxschema import _native
from dxschema._shader import Shader


def compile(text: str, *, name: str | None = None) -> Shader:
    """Compiles HLSL's syntax, bare or in source, where `name` chooses among several. It fails if Direct3D would."""
    return Shader._of(_native.compile_root_signature(text, name))


def derive(shaders: Iterable[Shader]) -> Shader:
    """A root signature that covers the bindings of these shaders."""
    return Shader._of(_native.derive_root_signature([shader._own for shader in shaders]))
