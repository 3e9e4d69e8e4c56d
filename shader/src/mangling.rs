//! The names that DXC gives to symbols.

use dxschema::NameRef;

/// A function's name without the types that Microsoft's mangling adds.
pub(crate) fn unmangled(name: NameRef<'_>) -> NameRef<'_> {
    let inner = name.as_bytes().strip_prefix(b"\x01?").and_then(|rest| rest.split(|&byte| byte == b'@').next());
    inner.map_or(name, NameRef)
}
