//! The listing of a DXIL module: which parts it comes from, and the order of its header.

use dxschema_dxil::{FunctionId, Module, Printer};
use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::{Container, Part, RawPart};

use super::comments::{Comments, comment, shown};
use super::{Error, Options};
use crate::mangling::unmangled;
use crate::metadata::Metadata;

/// The bitcode in a file that is no container: itself, or what follows a program's header.
pub(super) fn bare_bitcode(file: &[u8]) -> Option<&[u8]> {
    let program = || Program::view(file, Context::new(PartType::DXIL)).ok().map(|program| program.bitcode);
    Some(file)
        .filter(|file| dxschema_dxil::is_bitcode(file))
        .or_else(|| program().filter(|it| dxschema_dxil::is_bitcode(it)))
}

pub(super) fn of_bitcode(bitcode: &[u8], options: &Options) -> Result<String, Error> {
    print(&Module::read(bitcode)?, None, Comments::default(), options)
}

pub(super) fn of_container(container: &Container<'_>, options: &Options) -> Result<String, Error> {
    let Some(part) = listed_part(container) else {
        return Err(Error::unsupported("the container has no program"));
    };
    let module =
        Module::read(part.view::<Program>()?.bitcode).map_err(|error| Error::from(error).in_part(part.tag()))?;
    of_module(&module, container, options)
}

/// The listing of a container whose module has been read: that of `ILDB`, or else that of `DXIL`.
pub fn of_module(module: &Module, container: &Container<'_>, options: &Options) -> Result<String, Error> {
    let mut header = Comments::default();
    if let Some(part) = listed_part(container) {
        let described = header.parts(container, part.view::<Program>()?.kind);
        header.excuse(described);
    }
    print(module, Some(container), header, options)
}

fn listed_part<'a>(container: &Container<'a>) -> Option<RawPart<'a>> {
    container.part(PartType::ILDB).or_else(|| container.part(PartType::DXIL))
}

fn print(
    module: &Module,
    container: Option<&Container<'_>>,
    mut header: Comments,
    options: &Options,
) -> Result<String, Error> {
    if let Some(name) = &options.function {
        return functions(module, name);
    }
    if module.named("dx.version").is_some() {
        let described = header.module(module, container);
        header.excuse(described);
    }
    Ok(header.0 + &module.listing()?)
}

fn functions(module: &Module, wanted: &str) -> Result<String, Error> {
    let plain_name = |function: FunctionId| unmangled(module.name(function)).to_str().unwrap_or_default();
    let printer = Printer::new(module);
    let matching = module.functions().filter(|&it| module.name(it) == wanted || plain_name(it) == wanted);
    let texts = matching.map(|it| printer.function(it)).collect::<Result<Vec<String>, _>>()?;
    if texts.is_empty() {
        let defined: Vec<&str> = module.functions().filter(|&it| module[it].is_defined()).map(plain_name).collect();
        let help = dxschema_diagnostic::did_you_mean(wanted, defined.iter().copied());
        let help = help.unwrap_or_else(|| format!("it defines `{}`", defined[..defined.len().min(12)].join("`, `")));
        return Err(Error::invalid(format_args!("the module has no function `{wanted}`; {help}")));
    }
    Ok(texts.join("\n"))
}

impl Comments {
    /// A damaged part or node cuts the header short, but should not hide the program, as it does in DXC.
    fn excuse(&mut self, described: Result<(), Error>) {
        if let Err(error) = described {
            comment!(self, " not described: {}", shown(&error.to_string()));
        }
    }

    fn module(&mut self, module: &Module, container: Option<&Container<'_>>) -> Result<(), Error> {
        let metadata = Metadata::read(module)?;
        if let (Some(entry), false) = (metadata.entries.first(), metadata.kind == ShaderKind::LIBRARY) {
            let titles = match metadata.kind {
                ShaderKind::MESH => ["Input", "Vertex Output", "Primitive Output"],
                _ => ["Input", "Output", "Patch Constant"],
            };
            titles
                .into_iter()
                .zip(&entry.signatures)
                .for_each(|(title, elements)| self.module_signature(title, elements));
        }
        let part = |tag: PartType| container.and_then(|container| container.part(tag));
        let in_stat = |error: Error| error.context("STAT");
        match part(PartType::STAT).and_then(|part| part.view::<Program>().ok()) {
            Some(program) => {
                let named = Module::read_declarations(program.bitcode).map_err(|error| in_stat(error.into()))?;
                self.interface(&named, &Metadata::read(&named).map_err(|error| in_stat(error.into()))?)?;
            }
            None => self.interface(module, &metadata)?,
        }
        let stored = part(PartType::RDAT).map(|part| part.decode_content::<RuntimeData>());
        let stored = stored.transpose()?.map(|data| data.subobjects).filter(|subobjects| !subobjects.is_empty());
        self.subobjects(stored.as_ref().unwrap_or(&metadata.subobjects));
        Ok(())
    }

    fn interface(&mut self, module: &Module, metadata: &Metadata) -> Result<(), Error> {
        self.buffers(module, metadata)?;
        self.bindings(&metadata.resources);
        self.view_id_state(&metadata.view_id_state, metadata.kind, metadata.flags.contains(ModuleFlags::VIEW_ID));
        Ok(())
    }
}
