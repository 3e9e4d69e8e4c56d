//! What both languages do with `static const` values.

use std::collections::BTreeSet;

use dxschema_diagnostic::printable;
use dxschema_layout::buffer::Shape;
use dxschema_shader::hlsl::{Constant, Value};

use crate::shader::Shader;

/// The lengths of the arrays that hold it, outermost first. A vector is one.
pub fn lengths(constant: &Constant) -> Vec<u32> {
    let vector = (constant.ty.shape != Shape::Scalar).then(|| constant.ty.vector_length());
    constant.dimensions.iter().copied().chain(vector).collect()
}

/// Its components, with a pair of brackets for each of those arrays.
pub fn initializer(constant: &Constant, [open, close]: [char; 2], literal: impl Fn(Value) -> String) -> String {
    let literals: Vec<_> = constant.values.iter().copied().map(literal).collect();
    let group = |items: Vec<String>, &length: &u32| {
        items.chunks(length as usize).map(|items| format!("{open}{}{close}", items.join(", "))).collect()
    };
    lengths(constant).iter().rfold(literals, group).concat()
}

/// A comment for whoever looks for a constant that is not there.
pub fn left_out(shaders: &[Shader]) -> String {
    let names: BTreeSet<_> = shaders.iter().flat_map(|shader| &shader.declared.unknown_constants).collect();
    let heading = "\n// These constants are left out. Scalars, vectors and arrays of them are written if they are finite,\n\
        // have no 16-bit floats, and need only constructors and arithmetic on scalars.\n";
    let lines = names.iter().map(|name| format!("// - `{}`\n", printable(name)));
    names.first().map(|_| heading.to_owned()).into_iter().chain(lines).collect()
}
