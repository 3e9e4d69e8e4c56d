//! Writes a program and the parts that follow from it.

use dxschema_dxil::Module;
use dxschema_dxil::dx::records::NamedNode;
use dxschema_runtime::container::{HashFlags, PartType, ShaderHash};
use dxschema_runtime::part::Context;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::shader_flags::FeatureInfo;
use dxschema_runtime::{Container, ContainerBuf, Finding, Part, RawPart};

use dxschema_reflect::analysed::{Analysed, Surveyed};
use dxschema_reflect::derived::signature::{SIGNATURES, Signature};
use dxschema_reflect::derived::{Error, model, pipeline_state, runtime_data};
use dxschema_reflect::metadata::Metadata;
use dxschema_reflect::validator::Behaviour;
use dxschema_validate::generated::assemble as rules;

/// What is known about a program once it is in its container.
pub(super) struct Stored {
    pub metadata: Metadata,
    pub findings: Vec<Finding>,
    /// Whether the old container had the very same bitcode.
    pub is_unchanged: bool,
}

/// Replaces the program of `container`, which started as `original`, and derives its parts again. All other parts stay,
/// and so does the digest.
pub(crate) fn store(
    container: &mut ContainerBuf,
    mut module: Module,
    original: &Container<'_>,
) -> Result<Vec<Finding>, Error> {
    let has_hash = container.part(PartType::HASH).is_some();
    let stored = write(container, &mut module, None, None, Some(original))?;
    container.retain(|part| has_hash || part.tag != PartType::HASH.into());
    Ok(stored.findings)
}

/// The parts that follow from a module, laid out as its validator demands.
pub(crate) fn derived(analysed: &Analysed<'_>) -> Result<ContainerBuf, Error> {
    let mut container = ContainerBuf::new();
    write_derived(&mut container, analysed).map(|()| container)
}

/// `bitcode` is what `module` was read from, if it has not changed since. A library takes its subobjects from `old`.
pub(super) fn write(
    container: &mut ContainerBuf,
    module: &mut Module,
    surveyed: Option<Surveyed>,
    bitcode: Option<&[u8]>,
    old: Option<&Container<'_>>,
) -> Result<Stored, Error> {
    let analysed = Analysed::resume(module, old, surveyed)?;
    write_derived(container, &analysed)?;
    let (mut program, mut findings) = (analysed.program_header()?, Vec::new());
    let metadata = analysed.metadata;

    let moves = if metadata.kind == ShaderKind::LIBRARY { NamedNode::SUBOBJECTS } else { NamedNode::ROOT_SIGNATURE };
    let has_moved = moves.key_name().and_then(|key| module.remove_named(key)).is_some();
    if has_moved && !metadata.flaws.is_empty() {
        let remaining = Metadata::read(module)?.flaws;
        let lost = metadata.flaws.iter().filter(|flaw| remaining.binary_search(flaw).is_err());
        findings
            .extend(lost.map(|flaw| rules::MOVED_METADATA_FLAWED.finding(flaw.to_string()).in_part(PartType::DXIL)));
    }
    program.bitcode = match bitcode {
        Some(bitcode) if !has_moved => bitcode.to_vec(),
        _ => module.write()?,
    };

    let old_part = |tag: PartType| old?.part(tag);
    let old_program = old_part(PartType::DXIL).and_then(|part| part.view::<Program>().ok());
    let is_unchanged = old_program.is_some_and(|old| old.bitcode == program.bitcode);
    if metadata.validator.has(Behaviour::SHADER_HASH) {
        // A hash of the source cannot be made again, and names the PDB.
        let is_of_source = |hash: &RawPart<'_>| {
            hash.view::<ShaderHash>().is_ok_and(|it| it.flags.contains(HashFlags::INCLUDES_SOURCE))
        };
        match old_part(PartType::HASH).filter(|hash| is_unchanged && is_of_source(hash)) {
            Some(hash) => container.set_data(PartType::HASH, hash.data().to_vec()),
            None => container.set(&model!(ShaderHash { digest: dxschema_runtime::md5(&program.bitcode) }))?,
        }
    }
    container.set(&program)?;
    Ok(Stored { metadata, findings, is_unchanged })
}

fn write_derived(container: &mut ContainerBuf, analysed: &Analysed<'_>) -> Result<(), Error> {
    container.set(&model!(FeatureInfo { flags: analysed.features() }))?;
    let Some(shader) = analysed.shader()? else {
        container.set_data(PartType::RDAT, runtime_data::encode(analysed)?);
        return Ok(());
    };
    for (position, (tag, _)) in SIGNATURES.into_iter().enumerate() {
        if tag == PartType::PSG1 && shader.entry.signatures[position].is_empty() {
            container.remove(tag);
        } else {
            container.set_data(tag, Signature::new(&shader, position).part().encode_for(Context::new(tag))?);
        }
    }
    let (state, _) = pipeline_state::pipeline_state(analysed, &shader, pipeline_state::revision_for(shader.validator))?;
    container.set_data(PartType::PSV0, state.encode_for(pipeline_state::context(&shader))?);
    if !analysed.metadata.root_signature.is_empty() {
        container.set_data(PartType::RTS0, analysed.metadata.root_signature.clone());
    }
    Ok(())
}
