//! Tests of root signatures. One binary, because linking it is the slow part.

mod checks;
mod derive;
mod rules;
mod text;

use dxschema_reflect::Reflection;

fn reflect(fixture: &str) -> Reflection {
    Reflection::parse(&std::fs::read(corpus::fixtures().join(fixture).with_extension("dxil")).unwrap()).unwrap()
}

fn case_text(name: &str) -> String {
    std::fs::read_to_string(corpus::fixtures().join("cases").join(name)).unwrap()
}

/// Gives the subobject `name` of a library another root signature.
fn set_root(library: &mut Reflection, name: &str, text: &str) {
    set_data(library, name, dxschema_runtime::Part::encode(&text::parse(text)).unwrap());
}

fn set_data(library: &mut Reflection, name: &str, data: Vec<u8>) {
    use dxschema_runtime::subobjects::SubobjectContent::RootSignature;
    let subobject = library.subobjects.iter_mut().find(|subobject| subobject.name.to_str() == Some(name)).unwrap();
    let RootSignature(root) = &mut subobject.content else { panic!("`{name}` is no root signature") };
    root.data = data;
}
