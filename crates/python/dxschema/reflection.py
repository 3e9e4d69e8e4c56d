"""What a shader binds, reads and writes. The names are the keys of `dxschema reflect --json`.

What does not apply, or is not in the file, is None, false or empty.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from dxschema import enums


@dataclass(frozen=True, kw_only=True, slots=True)
class Bits:
    """A bit field's part of its storage unit."""

    offset: int
    width: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Member:
    """A member of a buffer or a struct."""

    name: str
    offset: int
    """Bytes from the start of the buffer, at every level."""
    size: int
    type: str
    """As HLSL, such as `float3[2]`."""
    scalar: str | None = None
    rows: int | None = None
    columns: int | None = None
    order: Literal["row_major", "column_major"] | None = None
    dimensions: tuple[int, ...] = ()
    count: int | None = None
    """The product of an array's dimensions."""
    stride: int | None = None
    bits: Bits | None = None
    used: bool | None = None
    base: bool = False
    default: Any = None
    """Its initializer, as numbers in lists. Only FXC stores it."""
    default_bytes: bytes | None = None
    members: list[Member] = field(default_factory=list)
    """Those of a struct, or of an array's first struct."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Buffer:
    """A constant buffer, or the element of a structured buffer."""

    name: str
    size: int
    """The end of its last member, or an element's stride."""
    padding: int
    members: list[Member]


@dataclass(frozen=True, kw_only=True, slots=True)
class Record(Buffer):
    """A ray payload, hit attributes, a callable's parameter, a mesh payload or a node's record."""

    kind: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Resource:
    """What a descriptor must be."""

    class_: enums.ResourceClass
    kind: enums.ResourceKind
    element_type: str | None = None
    component_type: enums.ComponentType | None = None
    stride: int | None = None
    size: int | None = None
    samples: int | None = None
    sampler: enums.SamplerKind | None = None
    feedback: enums.SamplerFeedbackType | None = None
    has_counter: bool = False
    globally_coherent: bool = False
    reorder_coherent: bool = False
    rasterizer_ordered: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Binding(Resource):
    """A resource or an array of them, and the registers that it takes."""

    name: str
    space: int
    register: int
    count: int | None
    """None if it is unbounded."""
    element: Buffer | None = None
    cbuffer: int | None = None
    """Its place in `Reflection.cbuffers`."""
    used_by_atomic64: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class HeapAccess(Resource):
    """A use of `ResourceDescriptorHeap` or `SamplerDescriptorHeap`."""

    function: str
    index: int | None
    """None unless it is a constant."""
    non_uniform: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class Parameter:
    """One row of an input or output."""

    semantic: str
    index: int
    system_value: enums.SystemValue
    component_type: enums.RegisterComponentType
    min_precision: enums.MinPrecision
    register: int | None
    mask: enums.ComponentMask
    used_mask: enums.ComponentMask
    stream: int
    interpolation: enums.InterpolationMode


@dataclass(frozen=True, kw_only=True, slots=True)
class WaveSize:
    """The lanes of a wave."""

    min: int
    max: int
    preferred: int | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Geometry:
    """The settings of a geometry shader."""

    input: enums.InputPrimitive
    output: enums.PrimitiveTopology
    streams: list[int]
    max_vertices: int | None = None
    instances: int | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Tessellation:
    """The settings of a hull or domain shader."""

    domain: enums.TessellatorDomain
    input_control_points: int
    output_control_points: int | None = None
    partitioning: enums.TessellatorPartitioning | None = None
    output_primitive: enums.TessellatorOutputPrimitive | None = None
    max_factor: float | None = None
    patch_constant_function: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Mesh:
    """The settings of a mesh shader."""

    topology: enums.MeshOutputTopology
    max_vertices: int
    max_primitives: int


@dataclass(frozen=True, kw_only=True, slots=True)
class NodeId:
    """A node's place in its graph."""

    name: str
    index: int


@dataclass(frozen=True, kw_only=True, slots=True)
class DispatchGrid:
    """Where a record says how many thread groups to launch."""

    offset: int
    component_type: enums.ComponentType
    components: int


@dataclass(frozen=True, kw_only=True, slots=True)
class NodeIo:
    """An input or output of a node."""

    kind: enums.NodeIoKind
    target: NodeId | None = None
    record_size: int | None = None
    record_alignment: int | None = None
    dispatch_grid: DispatchGrid | None = None
    max_records: int | None = None
    max_records_shared_with: int | None = None
    array_size: int | None = None
    allows_sparse_nodes: bool = False
    tracks_input_sharing: bool = False
    globally_coherent: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Node:
    """The settings of a work graph's node."""

    id: NodeId
    launch: enums.NodeLaunchType
    program_entry: bool = False
    local_root_arguments: int | None = None
    shares_input_of: NodeId | None = None
    dispatch_grid: tuple[int, int, int] | None = None
    max_dispatch_grid: tuple[int, int, int] | None = None
    max_recursion_depth: int | None = None
    inputs: list[NodeIo]
    outputs: list[NodeIo]


@dataclass(frozen=True, kw_only=True, slots=True)
class EntryPoint:
    """A function that the pipeline runs."""

    name: str
    stage: enums.ShaderKind
    inputs: list[Parameter]
    outputs: list[Parameter]
    patch_or_primitive: list[Parameter]
    thread_group: tuple[int, int, int] | None = None
    wave_size: WaveSize | None = None
    group_shared_limit: int | None = None
    payload_size: int | None = None
    attribute_size: int | None = None
    payload: int | None = None
    """Its place in `Reflection.records`."""
    attributes: int | None = None
    """Their place in `Reflection.records`."""
    early_depth_stencil: bool = False
    geometry: Geometry | None = None
    tessellation: Tessellation | None = None
    mesh: Mesh | None = None
    node: Node | None = None
    root_signature: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Function:
    """A function that a library exports."""

    name: str
    mangled_name: str
    stage: enums.ShaderKind
    bindings: list[int]
    """Places in `Reflection.bindings`."""
    dependencies: list[str]
    features: enums.FeatureFlags
    min_shader_model: str | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Subobject:
    """A part of a ray tracing pipeline. It has the fields of its kind."""

    name: str
    kind: enums.SubobjectKind
    root_signature: str | None = None
    flags: list[str] = field(default_factory=list)
    subobject: str | None = None
    exports: list[str] = field(default_factory=list)
    max_payload_size: int | None = None
    max_attribute_size: int | None = None
    max_recursion_depth: int | None = None
    geometry: str | None = None
    intersection: str | None = None
    any_hit: str | None = None
    closest_hit: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Reflection:
    """All that a file says about its shader."""

    stage: enums.ShaderKind | None
    shader_model: str | None
    source: str | None
    """The part that the bindings come from."""
    names_stripped: bool
    members_missing: bool
    features: enums.FeatureFlags
    thread_group: tuple[int, int, int] | None
    group_shared_bytes: int | None
    hash: str | None
    """The hexadecimal digits by which debuggers find its PDB."""
    counters: dict[str, int] | None
    entry_points: list[EntryPoint]
    bindings: list[Binding]
    heap_accesses: list[HeapAccess] | None
    """None if there are some, but the file lacks the code."""
    cbuffers: list[Buffer]
    records: list[Record]
    functions: list[Function]
    subobjects: list[Subobject]
    root_signature: str | None
    """In HLSL's syntax."""
    embedded: list[Reflection]
    """The functions of an FXC library, or the shaders of an effect."""

    def binding(self, name: str) -> Binding | None:
        """The binding with this name."""
        return next((binding for binding in self.bindings if binding.name == name), None)

    def buffer(self, name: str) -> Buffer | None:
        """The `cbuffer` or `tbuffer` with this name."""
        return next((buffer for buffer in self.cbuffers if buffer.name == name), None)
