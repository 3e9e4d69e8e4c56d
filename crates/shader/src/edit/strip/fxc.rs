//! What FXC keeps about the source inside the parts that a device needs.

use dxschema_fxc::{Opcode, Program, level9_comments};
use dxschema_reflect::mangling;
use dxschema_runtime::definition_values::VariableClass;
use dxschema_runtime::legacy::{FunctionSignature, Level9Program, TokenProgram};
use dxschema_runtime::resource_definitions::{ResourceDefinitions, TypeDefinition};
use dxschema_runtime::{Container, ContainerBuf, Error, Name, Part, Result};

use super::names::linkable;
use super::request::{Request, Strip};
use crate::fxc::edit_each;

/// Starts the comment of a Direct3D 9 program that names its constants. Any other is for debuggers.
const CONSTANT_TABLE: &[u8] = b"CTAB";

pub(super) fn strip(shader: &Container<'_>, parts: &mut ContainerBuf, request: &Request) -> Result<()> {
    if request.has(Strip::Debug) || request.has(Strip::Reflection) {
        edit_each(shader, parts, |level_9: &mut Level9Program| comments(&mut level_9.program, request))?;
    }
    if request.has(Strip::Debug) {
        for part in parts.parts.iter_mut().filter(|part| TokenProgram::accepts(part.tag, &part.data)) {
            let mut program = Program::read(&part.data).map_err(|error| Error::from(error).in_part(part.tag))?;
            let count = program.instructions.len();
            program.instructions.retain(|own| ![Opcode::DCL_COMMENT, Opcode::DCL_DEBUG_INFO].contains(&own.opcode()));
            if program.instructions.len() < count {
                part.data = program.to_bytes()?;
            }
        }
    }
    if request.has(Strip::Reflection) {
        edit_each(shader, parts, |definitions: &mut ResourceDefinitions| {
            hide_definitions(definitions);
            Ok(())
        })?;
    }
    if request.has(Strip::Names) {
        edit_each(shader, parts, |function: &mut FunctionSignature| {
            // The first is the result, which has the name of the export.
            function.parameters.iter_mut().skip(1).for_each(|parameter| hide(&mut parameter.name));
            Ok(())
        })?;
    }
    Ok(())
}

fn comments(program: &mut Vec<u8>, request: &Request) -> Result<()> {
    let (mut kept, mut next) = (Vec::new(), 0);
    for comment in level9_comments(program)? {
        let is_reflection = program[comment.clone()][4..].starts_with(CONSTANT_TABLE);
        if request.has(if is_reflection { Strip::Reflection } else { Strip::Debug }) {
            kept.extend(&program[next..comment.start]);
            next = comment.end;
        }
    }
    kept.extend(&program[next..]);
    *program = kept;
    Ok(())
}

fn hide_definitions(definitions: &mut ResourceDefinitions) {
    definitions.bindings.iter_mut().for_each(|binding| hide(&mut binding.name));
    for buffer in &mut definitions.buffers {
        hide(&mut buffer.name);
        for variable in &mut buffer.variables {
            hide(&mut variable.name);
            hide_type(&mut variable.definition);
        }
    }
}

/// Decoding has bounded the depth.
fn hide_type(ty: &mut TypeDefinition) {
    // The name of a number's type may be that of a `typedef`.
    let scalar = ty.base_type.hlsl_name().filter(|_| ty.class != VariableClass::STRUCT);
    let is_shape = |rest: &[u8]| rest.iter().all(|byte| b"1234x".contains(byte));
    let is_own =
        |name: &Name| scalar.and_then(|scalar| name.as_bytes().strip_prefix(scalar.as_bytes())).is_some_and(is_shape);
    ty.name.iter_mut().filter(|name| !is_own(name)).for_each(hide);
    for member in &mut ty.members {
        hide(&mut member.name);
        hide_type(&mut member.definition);
    }
    ty.pointee.iter_mut().chain(&mut ty.base_class).for_each(|inner| hide_type(inner));
    ty.interfaces.iter_mut().for_each(|interface| hide_type(&mut interface.definition));
}

/// FXC's own names start with `$`.
fn hide(name: &mut Name) {
    let piece = |(piece, is_identifier): (&[u8], bool)| {
        if is_identifier && piece[0] != b'$' { linkable(piece) } else { piece.to_vec() }
    };
    name.0 = mangling::pieces(name.as_bytes()).flat_map(piece).collect();
}
