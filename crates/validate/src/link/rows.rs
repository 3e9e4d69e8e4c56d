//! What linking asks of one row of a signature, and how messages spell it.

use dxschema_runtime::components::{ComponentMask, ComponentType, MinPrecision, RegisterComponentType};

use dxschema_reflect::reflect::Parameter;

/// What an input and its output have in common.
pub(super) fn key(row: &Parameter) -> (String, u32) {
    (row.semantic.to_ascii_uppercase(), row.index)
}

/// `TEXCOORD1` or `SV_Position`. No valid semantic is longer than what is kept.
pub(super) fn name(row: &Parameter) -> String {
    let is_system_value = row.semantic.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"));
    let index = if is_system_value && row.index == 0 { String::new() } else { row.index.to_string() };
    format!("`{:.64}{index}`", row.semantic)
}

pub(super) fn first_column(row: &Parameter) -> u32 {
    (row.mask.0 | 0x10).trailing_zeros()
}

/// Its register and first column.
pub(super) fn start(row: &Parameter) -> Option<(u32, u32)> {
    row.register.map(|register| (register, first_column(row)))
}

pub(super) fn width(row: &Parameter) -> u32 {
    row.mask.0.count_ones()
}

/// The components that the shader reads or writes, as the variable counts them and not the register.
pub(super) fn used(row: &Parameter) -> ComponentMask {
    ComponentMask(row.used_mask.0 >> first_column(row))
}

/// `.xy`.
pub(super) fn swizzle(mask: ComponentMask) -> String {
    std::iter::once(".").chain(mask.iter().filter_map(ComponentMask::hlsl_name)).collect()
}

/// `register 2.xy`.
pub(super) fn place(row: &Parameter) -> String {
    row.register.map_or("no register".to_owned(), |register| format!("register {register}{}", swizzle(row.mask)))
}

/// Whether two rows hold the same scalar.
pub(super) fn have_one_type(left: &Parameter, right: &Parameter) -> bool {
    // Beside a minimum precision FXC stores the 32-bit type, and DXC the 16-bit one. Old DXC stores `bool` as unknown.
    let says_nothing = |row: &Parameter| {
        row.min_precision != MinPrecision::DEFAULT || row.component_type == RegisterComponentType::UNKNOWN
    };
    left.min_precision == right.min_precision
        && (left.component_type == right.component_type || says_nothing(left) || says_nothing(right))
}

/// Its type in HLSL, such as `float3`.
pub(super) fn type_name(row: &Parameter) -> String {
    let scalar = row.min_precision.hlsl_name().or(row.component_type.hlsl_name()).unwrap_or("unknown");
    match width(row) {
        1 => format!("`{scalar}`"),
        width => format!("`{scalar}{width}`"),
    }
}

/// Whether one of a row and a format's components is a float, and the other an integer.
pub(super) fn misreads(row: &Parameter, format: Option<ComponentType>) -> bool {
    let own = row.component_type.component_type().filter(|&own| own != ComponentType::INVALID);
    own.zip(format).is_some_and(|(own, format)| own.is_float() != format.is_float())
}
