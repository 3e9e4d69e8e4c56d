"""Read, edit and check compiled Direct3D shaders, from DXC or FXC. Start at `Shader`."""

from dxschema import enums, reflection, root_signature
from dxschema._findings import Error, ErrorKind, Finding, Findings
from dxschema._layout import Layout, layout
from dxschema._native import VERSION as __version__
from dxschema._shader import Shader, link
from dxschema._stats import Stats
from dxschema.reflection import Reflection

__all__ = [
    "Error",
    "ErrorKind",
    "Finding",
    "Findings",
    "Layout",
    "Reflection",
    "Shader",
    "Stats",
    "__version__",
    "enums",
    "layout",
    "link",
    "reflection",
    "root_signature",
]
