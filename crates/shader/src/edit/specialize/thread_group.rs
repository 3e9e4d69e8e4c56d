//! Gives an entry point another `numthreads`.

use dxschema_dxil::Module;
use dxschema_dxil::dx::Writer;
use dxschema_dxil::dx::records::{EntryPoint, NamedNode};
use dxschema_dxil::dx::tags::Property;
use dxschema_runtime::{Error, Result};

pub(super) fn set(module: &mut Module, wanted: [u32; 3]) -> Result<()> {
    let mut writer = Writer::new(module);
    let (reader, mut changed) = (writer.reader(), Vec::new());
    for entry in reader.named(NamedNode::ENTRY_POINTS) {
        let properties = reader.record::<EntryPoint>(entry)?.properties;
        for property in reader.tags(properties) {
            let mut property: Property = property?;
            if let Property::ThreadGroup { size }
            | Property::Mesh { thread_group: size, .. }
            | Property::Amplification { thread_group: size, .. } = &mut property
            {
                *size = wanted;
                changed.push((entry, properties, property));
            }
        }
    }
    let [(entry, old, property)] = &changed[..] else {
        return Err(Error::invalid(match changed.len() {
            0 => "no entry point has a thread group".to_owned(),
            count => format!("{count} entry points have a thread group, so it is unclear which to change"),
        }));
    };
    let new = writer.with_tag(*old, property);
    Ok(writer.update(*entry, |entry: &mut EntryPoint| entry.properties = new)?)
}
