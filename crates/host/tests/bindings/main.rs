//! Tests of the code that is written. `generated-tests/` compiles the Rust.

mod cpp;
mod sharing;

use dxschema_host::{Bindings, reflect_source};
use dxschema_shader::Reflection;
use dxschema_shader::hlsl::{Options, Sources};

fn reflect(source: &str) -> Reflection {
    reflect_source(&mut Sources::from(source), &Options::default()).unwrap().0
}

fn bindings(sources: &[(&str, &str)]) -> Bindings {
    let mut bindings = Bindings::new();
    for (file, source) in sources {
        bindings.add_source(*file, &mut Sources::from(*source)).unwrap();
    }
    bindings
}
