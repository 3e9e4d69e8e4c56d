//! From the code and the declarations to a module, and to a signed shader.

use dxschema_dxil::dx::records::{EntryPoint, NamedNode, Resources, Signatures};
use dxschema_dxil::dx::tags::Property;
use dxschema_dxil::dx::{self, Link, Writer};
use dxschema_dxil::{Module, pass};
use dxschema_reflect::elements::Form;
use dxschema_reflect::finish::remove_unused_resources;
use dxschema_reflect::metadata::Metadata;
use dxschema_runtime::Result;
use dxschema_runtime::semantics::SignatureKind;
use dxschema_shader::Shader;

use super::Builder;
use super::declare::position;
use crate::ssa;

impl Builder {
    /// Works out all that follows from the code, validates the result and signs it. A shader that was opened keeps its
    /// other parts, and its kind of digest.
    ///
    /// Code whose result nothing uses is left out, and so are the resources that only such code used.
    pub fn finish(mut self) -> Result<Shader> {
        let (original, module) = (self.original.take(), self.into_module()?);
        match original {
            Some(original) => original.edit_module(|old| {
                *old = module;
                Ok(())
            }),
            None => Shader::assemble_with_reflection(module),
        }
    }

    /// The module that [`finish`](Self::finish) would assemble, to run passes on or to print when it is refused.
    pub fn into_module(mut self) -> Result<Module> {
        self.write_signatures()?;
        self.write_resources()?;
        self.write_node()?;
        let Self { mut module, code, variables, annotations, .. } = self;
        let functions = code.close(&mut module)?;
        pass::remove_dead_blocks(&mut module);
        for function in functions {
            ssa::promote(&mut module, function, &variables)?;
        }
        pass::remove_dead_code(&mut module);
        remove_unused_resources(&mut module)?;
        pass::remove_unused_declarations(&mut module);
        let types = Metadata::read(&module)?.resources.iter().filter_map(|resource| resource.ty).collect();
        annotations.write(&mut module, types)?;
        Ok(module)
    }

    fn write_signatures(&mut self) -> Result<()> {
        if self.signatures.iter().all(|signature| signature.new.is_empty()) {
            return Ok(());
        }
        let (entry, writer) = (self.entry_point(), &mut Writer::new(&mut self.module));
        let EntryPoint { signatures, properties, .. } = writer.reader().record(entry)?;
        let mut lists: Signatures =
            signatures.node().map_or_else(|| Ok(Signatures::default()), |_| writer.reader().record(signatures))?;
        for (list, signature) in
            [&mut lists.inputs, &mut lists.outputs, &mut lists.patch_or_primitive].into_iter().zip(&self.signatures)
        {
            let added: Vec<Link> = signature.new.iter().map(|element| element.write(writer, Form::Dxil)).collect();
            *list = extended(writer, *list, added)?;
        }
        let signatures = writer.record(&lists);
        writer.update(entry, |entry: &mut EntryPoint| entry.signatures = signatures)?;

        let outputs = &self.signatures[position(SignatureKind::OUTPUT)].new;
        let used = outputs.iter().fold(0, |streams, element| streams | 1 << element.stream);
        let properties: Vec<Property> = writer.reader().tags(properties).collect::<dx::Result<_>>()?;
        for mut property in properties {
            if let Property::Geometry { streams, .. } = &mut property {
                *streams |= used;
                self.set_property(property)?;
            }
        }
        Ok(())
    }

    fn write_resources(&mut self) -> Result<()> {
        if self.new_resources.is_empty() {
            return Ok(());
        }
        let (entry, writer) = (self.first_entry(), &mut Writer::new(&mut self.module));
        let old = writer.reader().record::<EntryPoint>(entry)?.resources;
        let mut lists: Resources =
            old.node().map_or_else(|| Ok(Resources::default()), |_| writer.reader().record(old))?;
        for (list, class) in
            [&mut lists.srvs, &mut lists.uavs, &mut lists.cbvs, &mut lists.samplers].into_iter().zip(0..)
        {
            let all = self.new_resources.iter().filter_map(|(place, symbol)| Some((place.resource()?, *symbol)));
            let own = all.filter(|(resource, _)| resource.binding.class.0 == class);
            let ids = writer.reader().operands(*list).len() as u32..;
            let added: Vec<Link> =
                own.zip(ids).map(|((resource, symbol), id)| resource.write(writer, id, symbol)).collect();
            *list = extended(writer, *list, added)?;
        }
        let resources = writer.set_single(NamedNode::RESOURCES, &lists);
        Ok(writer.update(entry, |entry: &mut EntryPoint| entry.resources = resources)?)
    }
}

fn extended(writer: &mut Writer<'_>, list: Link, added: Vec<Link>) -> dx::Result<Link> {
    let old: Vec<Link> = writer.reader().list(list).collect::<dx::Result<_>>()?;
    Ok(writer.list(old.into_iter().chain(added)))
}
