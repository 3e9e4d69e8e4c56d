//! The names that DXC gives to symbols.

use dxschema_runtime::NameRef;
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::{ResourceKind, SamplerKind};
use dxschema_runtime::stages::{NodeIoKind, PrimitiveTopology};

use crate::generated::edits::BuiltInWord;

/// The name of a function or variable without the types that Microsoft's mangling adds.
pub fn unmangled(name: NameRef<'_>) -> NameRef<'_> {
    let inner = name.as_bytes().strip_prefix(b"\x01?").and_then(|rest| rest.split(|&byte| byte == b'@').next());
    inner.map_or(name, NameRef)
}

/// A struct's name without what DXC and LLVM add: `hostlayout.struct.Light.2` is `Light`. An unnamed one has none.
pub fn struct_name(NameRef(mut name): NameRef<'_>) -> NameRef<'_> {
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
pub fn is_object(name: &str) -> bool {
    let name = name.split('<').next().unwrap_or(name);
    let accesses = ["RW", "RasterizerOrdered", "Append", "Consume"];
    let name = accesses.iter().find_map(|access| name.strip_prefix(access)).unwrap_or(name);
    let resources = ResourceKind::values().iter().map(|kind| kind.hlsl_name());
    let samplers = SamplerKind::values().iter().map(|kind| kind.hlsl_name());
    name.starts_with("dx.types.") || resources.chain(samplers).any(|object| object == Some(name))
}

/// Splits a name such as `class.StructuredBuffer<Light>` into pieces, and says of each whether the source chose it.
pub fn pieces(name: &[u8]) -> impl Iterator<Item = (&[u8], bool)> {
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let is_own = name.starts_with(b"dx.types.") || name.starts_with(b"llvm.");
    let pieces = name.chunk_by(move |&left, &right| is_letter(left) == is_letter(right));
    pieces.map(move |piece| (piece, !is_own && is_letter(piece[0]) && !str::from_utf8(piece).is_ok_and(is_built_in)))
}

/// What stands for the identifier with this number once it is removed.
pub fn placeholder(number: u64) -> String {
    format!("_{number}")
}

/// Whether a name is a [`placeholder`], or empty.
pub fn is_placeholder(name: &[u8]) -> bool {
    name.strip_prefix(b"_").unwrap_or(name).iter().all(u8::is_ascii_digit)
}

/// Whether a word in a name is HLSL's or a compiler's own, or a [`placeholder`].
pub fn is_built_in(word: &str) -> bool {
    // Looking a name up ignores its case, and a struct may well be called `Float`.
    macro_rules! spells {
        ($table:ty, $word:expr) => {
            <$table>::from_hlsl_name($word).is_some_and(|row| row.hlsl_name() == Some($word))
        };
    }
    is_placeholder(word.as_bytes())
        || word == "$Globals"
        || BuiltInWord::from_name(word).is_some()
        || is_object(word)
        || spells!(ComponentType, word)
        || spells!(NodeIoKind, word)
        || spells!(PrimitiveTopology, word)
}
