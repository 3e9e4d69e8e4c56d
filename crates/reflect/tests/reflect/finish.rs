//! What follows from a module's code, against what DXC derived from the same code.

use std::path::PathBuf;

use dxschema_dxil::Module;
use dxschema_dxil::dx::records::{EntryPoint, NamedNode, SignatureElement, Signatures};
use dxschema_dxil::dx::tags::{ElementTag, Property};
use dxschema_dxil::dx::{Link, Writer};
use dxschema_reflect::analysed::flags_where;
use dxschema_reflect::counters::Counters;
use dxschema_reflect::finish::finish;
use dxschema_reflect::metadata::Metadata;
use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::shader_flags::ModuleFlags;

/// The program of each shader that DXC compiled, with that of its `STAT` part.
fn compiled() -> impl Iterator<Item = (PathBuf, Module, Option<Module>)> {
    let paths = [corpus::corpus_files("dxc", &["dxil"]), corpus::case_files("operations", &["dxil"])].concat();
    paths.into_iter().filter_map(|path| {
        let bytes = std::fs::read(&path).unwrap();
        let container = Container::parse(&bytes).ok()?;
        let module = |tag| Module::read(container.part(tag)?.view::<Program>().ok()?.bitcode).ok();
        Some((path, module(PartType::DXIL)?, module(PartType::STAT)))
    })
}

#[test]
fn counters_are_those_of_dxc() {
    let mut compared = 0;
    for (path, mut module, statistics) in compiled() {
        let Some(stored) = statistics.and_then(|it| Counters::stored(&it).unwrap()) else { continue };
        assert_eq!(Counters::of(&module), stored, "{path:?}");
        stored.store(&mut module);
        assert_eq!(Counters::stored(&module).unwrap(), Some(stored));
        compared += 1;
    }
    assert!(compared > 20);
}

/// Makes wrong all that `finish` derives.
fn spoil(module: &mut Module, metadata: &Metadata) {
    let writer = &mut Writer::new(module);
    let link = writer.reader().named(NamedNode::ENTRY_POINTS).next().unwrap();
    let entry: EntryPoint = writer.reader().record(link).unwrap();
    // An option shows in the first, and a subobject in the second.
    let given = ModuleFlags::RES_MAY_NOT_ALIAS | ModuleFlags::RAYTRACING_TIER_1_1 | flags_where(ModuleFlags::is_option);
    let flags = (metadata.flags & given) | flags_where(|flag| !given.contains(flag)).difference(metadata.flags);
    let properties = writer.with_tag(entry.properties, &Property::Flags { flags });
    writer.update(link, |entry: &mut EntryPoint| entry.properties = properties).unwrap();
    writer.set_named(NamedNode::VIEW_ID_STATE, []);
    if entry.signatures.node().is_none() || metadata.kind == ShaderKind::LIBRARY {
        return;
    }
    let Signatures { inputs, outputs, patch_or_primitive, .. } = writer.reader().record(entry.signatures).unwrap();
    for list in [inputs, outputs, patch_or_primitive] {
        let elements: Vec<Link> = writer.reader().list(list).map(Result::unwrap).collect();
        for element in elements {
            let tags = writer.reader().record::<SignatureElement>(element).unwrap().tags;
            let tags = writer.with_tag(tags, &ElementTag::UsageMask { mask: 0xF0 });
            let tags = writer.with_tag(tags, &ElementTag::DynamicIndexMask { mask: 0xF0 });
            writer.update(element, |element: &mut SignatureElement| element.tags = tags).unwrap();
        }
    }
}

#[test]
fn masks_and_flags_are_those_of_dxc() {
    for (path, mut module, _) in compiled() {
        assert!(!finish(&mut module).unwrap(), "{path:?}");
        let of_dxc = Metadata::read(&module).unwrap();
        spoil(&mut module, &of_dxc);
        assert!(finish(&mut module).unwrap());
        let own = Metadata::read(&module).unwrap();
        assert_eq!((own.flags, own.view_id_state), (of_dxc.flags, of_dxc.view_id_state), "{path:?}");
        for (own, of_dxc) in own.entries.iter().zip(&of_dxc.entries) {
            assert_eq!(own.signatures, of_dxc.signatures, "{path:?}");
        }
    }
}
