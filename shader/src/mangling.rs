//! The names that DXC gives to symbols.

use dxschema::NameRef;
use dxschema::resources::{ResourceKind, SamplerKind};

/// The name of a function or variable without the types that Microsoft's mangling adds.
pub(crate) fn unmangled(name: NameRef<'_>) -> NameRef<'_> {
    let inner = name.as_bytes().strip_prefix(b"\x01?").and_then(|rest| rest.split(|&byte| byte == b'@').next());
    inner.map_or(name, NameRef)
}

/// A struct's name without what DXC and LLVM add: `hostlayout.struct.Light.2` is `Light`. An unnamed one has none.
pub(crate) fn struct_name(NameRef(mut name): NameRef<'_>) -> NameRef<'_> {
    for prefix in ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."] {
        name = name.strip_prefix(prefix.as_bytes()).unwrap_or(name);
    }
    let digits = |name: &[u8]| name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    while let [rest @ .., b'.'] = &name[..name.len() - digits(name)] {
        name = rest;
    }
    NameRef(if name == b"anon" { b"" } else { name })
}

/// Whether a [`struct_name`] is that of a resource, a sampler or one of DXIL's own types.
pub(crate) fn is_object(name: &str) -> bool {
    let name = name.split('<').next().unwrap_or(name);
    let accesses = ["RW", "RasterizerOrdered", "Append", "Consume"];
    let name = accesses.iter().find_map(|access| name.strip_prefix(access)).unwrap_or(name);
    let resources = ResourceKind::values().iter().map(|kind| kind.hlsl_name());
    let samplers = SamplerKind::values().iter().map(|kind| kind.hlsl_name());
    name.starts_with("dx.types.") || resources.chain(samplers).any(|object| object == Some(name))
}
