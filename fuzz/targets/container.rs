//! Reads a container or PDB in every way, and checks that nothing is lost on the way back to bytes.

#![no_main]

use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Container, ContainerBuf, RawPart};
use dxschema_shader::link::{self, Stage};
use dxschema_shader::{Reflection, root_signature, validate};
use dxschema_text::{Inspection, Schemas, scan};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let _ = validate::check(file, &validate::Options::default());
    scan::containers(file).for_each(drop);
    let Ok(inner) = dxschema_runtime::pdb::container(file) else { return };
    let bytes = inner.as_deref().unwrap_or(file);
    let Ok(container) = Container::parse(bytes) else { return };
    assert!(ContainerBuf::from(container).to_bytes().unwrap() == bytes, "the container changed");
    container.parts().for_each(round_trip);
    let _ = Inspection::of(container, &Schemas::default()).to_string();
    if let Ok(Some(root)) = container.decode::<RootSignature>() {
        let _ = root_signature::to_text(&root);
    }
    if let Ok(shader) = Reflection::of(&container) {
        if let Ok(root) = root_signature::derive([&shader]) {
            let _ = root_signature::slots(&root, &shader);
        }
        let mut next = shader.clone();
        next.stage = Some(ShaderKind::PIXEL);
        next.entry_points.iter_mut().for_each(|point| point.stage = ShaderKind::PIXEL);
        let _ = link::check(&[Stage::new(&shader), Stage::new(&next)], &link::Options::default());
    }
});

fn round_trip(raw: RawPart<'_>) {
    let Ok(Some(mut part)) = raw.decode_any() else { return };
    assert!(part.encode().unwrap() == raw.data(), "{part:?} changed");
    assert_eq!(raw.check().unwrap(), part.check());

    part.compact();
    let Ok(compact) = part.encode() else { return };
    let mut again = part.schema().decode(&compact, raw.context()).expect("a compacted part can be read");
    again.compact();
    assert!(again.encode().unwrap() == compact, "compacting {part:?} twice changed it");
}
