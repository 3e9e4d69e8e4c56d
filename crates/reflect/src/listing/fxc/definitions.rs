//! The buffers and bindings in FXC's header.

use dxschema_fxc::tables::ReturnTypeWord;
use dxschema_runtime::Name;
use dxschema_runtime::definition_values::{BindingType, VariableClass, VariableFlags, VariableType};
use dxschema_runtime::resource_definitions::{
    BindingDefinition, ResourceDefinitions, TypeDefinition, VariableDefinition,
};
use dxschema_runtime::resources::ResourceKind;

use crate::generated::fxc_listing::{BindingWords, BufferWords};
use crate::generated::listing::{ClassWord, KindWords};
use crate::listing::comments::{Comments, comment, shown, spaces};

/// The width of a declaration with its indentation, after which its offset stands.
const DECLARATION_WIDTH: usize = 38;

/// What a column has where it does not apply.
const NOT_APPLICABLE: &str = "NA";

/// Such as `row_major float4x3`.
pub(super) fn numeric_type(class: VariableClass, base_type: VariableType, rows: u32, columns: u32) -> String {
    let scalar = base_type.hlsl_name().map_or_else(|| base_type.to_string().to_lowercase(), str::to_owned);
    match class {
        VariableClass::VECTOR => format!("{scalar}{columns}"),
        VariableClass::MATRIX_ROWS => format!("row_major {scalar}{rows}x{columns}"),
        VariableClass::MATRIX_COLUMNS => format!("{scalar}{rows}x{columns}"),
        _ => scalar,
    }
}

/// Such as `t2`, or `t2-t4`.
pub(super) fn span(prefix: &str, first: u32, count: u32) -> String {
    match count {
        0 | 1 => format!("{prefix}{first}"),
        _ => format!("{prefix}{first}-{prefix}{}", first.saturating_add(count - 1)),
    }
}

/// A number, or `N/A` for the one that stands for none.
fn unless(none: u32, number: u32) -> String {
    if number == none { "N/A".to_owned() } else { number.to_string() }
}

/// Where a variable or member is declared.
#[derive(Clone, Copy)]
struct Position {
    indentation: usize,
    /// From the start of the buffer.
    offset: u32,
    is_first: bool,
}

impl Comments {
    pub(super) fn definitions(&mut self, definitions: &ResourceDefinitions) {
        if !definitions.buffers.is_empty() {
            self.heading(format_args!("Buffer Definitions: "));
        }
        for buffer in &definitions.buffers {
            let words = buffer.buffer_type.words().unwrap_or("unknown");
            comment!(self, " {words} {}", shown(buffer.name.as_bytes()));
            comment!(self, " {{");
            comment!(self);
            buffer.variables.iter().enumerate().for_each(|(row, variable)| self.variable(variable, row == 0));
            comment!(self);
            comment!(self, " }}");
            comment!(self);
        }
        self.binding_table(&definitions.bindings);
        comment!(self);
    }

    fn binding_table(&mut self, bindings: &[BindingDefinition]) {
        let Some(first) = bindings.first() else { return };
        let (id, dashes) = if first.id.is_some() { ("      ID", " -------") } else { ("", "") };
        self.heading(format_args!("Resource Bindings:"));
        comment!(self, " Name                                 Type  Format         Dim{id}      HLSL Bind  Count");
        comment!(self, " ------------------------------ ---------- ------- -----------{dashes} -------------- ------");
        bindings.iter().for_each(|binding| self.binding_row(binding));
        comment!(self);
    }

    fn variable(&mut self, variable: &VariableDefinition, is_first: bool) {
        let unused = if variable.flags.contains(VariableFlags::USED) { "" } else { " [unused]" };
        let size = format!(" Size: {:>5}{unused}", unless(0, variable.size));
        let position = Position { indentation: 3, offset: variable.byte_offset, is_first };
        self.declaration(&variable.name, &variable.definition, position, &size);

        let registers = |title: &str, prefix, first: Option<u32>, count: Option<u32>| {
            let (first, count) = first.zip(count).filter(|&(_, count)| count > 0)?;
            Some((format!("{title}{}:", if count > 1 { "s" } else { "" }), span(prefix, first, count)))
        };
        let textures = registers("Texture", "t", variable.start_texture, variable.texture_count);
        let samplers = registers("Sampler", "s", variable.start_sampler, variable.sampler_count);
        let mut registers = textures.into_iter().chain(samplers);
        if let Some((title, first)) = registers.next() {
            let second: String = registers.map(|(title, second)| format!(", {title} {second}")).collect();
            // FXC starts this line with spaces, and not with a comment.
            self.0 += &format!("  {}// {title:11}{first}{second}\n", spaces(DECLARATION_WIDTH));
        }
        for (row, words) in variable.default_value.as_chunks().0.chunks(4).enumerate() {
            let words: String = words.iter().map(|&word| format!("{:#010x} ", u32::from_le_bytes(word))).collect();
            comment!(self, "      {} {words}", if row == 0 { '=' } else { ' ' });
        }
    }

    /// Decoding has bounded the depth of types.
    fn declaration(&mut self, name: &Name, ty: &TypeDefinition, position: Position, after: &str) {
        let (margin, own_name) = (spaces(position.indentation), ty.name.as_ref().map(|name| shown(name.as_bytes())));
        let own_name = own_name.map(|name| format!(" {name}")).unwrap_or_default();
        let start = match ty.class {
            VariableClass::STRUCT | VariableClass::INTERFACE_CLASS => {
                if !position.is_first {
                    comment!(self, "{margin}");
                }
                comment!(self, "{margin}struct{own_name}");
                comment!(self, "{margin}{{");
                let indentation = position.indentation + 4;
                comment!(self, "{}", spaces(indentation));
                for (row, member) in ty.members.iter().enumerate() {
                    let offset = position.offset.wrapping_add(member.byte_offset);
                    self.declaration(
                        &member.name,
                        &member.definition,
                        Position { indentation, offset, is_first: row == 0 },
                        "",
                    );
                }
                comment!(self);
                "}".to_owned()
            }
            VariableClass::INTERFACE_POINTER => format!("interface{own_name}"),
            class => numeric_type(class, ty.base_type, ty.rows.into(), ty.columns.into()),
        };
        let elements = if ty.elements > 1 { format!("[{}]", ty.elements) } else { String::new() };
        let text = format!("{margin}{start} {}{elements};", shown(name.as_bytes()));
        comment!(self, "{text:DECLARATION_WIDTH$}// Offset: {:>4}{after}", unless(u32::MAX, position.offset));
    }

    fn binding_row(&mut self, binding: &BindingDefinition) {
        let (words, class) = (binding.binding_type, binding.binding_type.class());
        let kind = match words.kind().or(class.and_then(ClassWord::word)) {
            _ if binding.binding_type == BindingType::SAMPLER && binding.comparison_sampler => "sampler_c",
            kind => kind.unwrap_or("unknown"),
        };
        let format = match (words.format(), binding.return_type.word_name()) {
            (None, Some(scalar)) if binding.extra_components > 0 => format!("{scalar}{}", binding.extra_components + 1),
            (format, scalar) => format.or(scalar).unwrap_or(NOT_APPLICABLE).to_owned(),
        };
        let shape = binding.dimension.kind().or((binding.dimension.0 != 0).then_some(ResourceKind::TYPED_BUFFER));
        let dimension = words.access().or(shape.and_then(KindWords::dimension)).unwrap_or(NOT_APPLICABLE);
        let samples =
            Some(binding.samples).filter(|&samples| samples != 0 && shape.is_some_and(ResourceKind::is_multisampled));
        let dimension =
            format!("{dimension}{}", samples.map(|samples| samples.cast_signed().to_string()).unwrap_or_default());

        let (range, letters) = class.map(|class| (class.id(), class.letters())).unwrap_or_default();
        let id = binding.id.map(|id| format!(" {:>7}", format!("{range}{id}"))).unwrap_or_default();
        let space = binding.space.filter(|&space| space != 0).map(|space| format!(",space{space}")).unwrap_or_default();
        let place = format!("{letters}{}{space}", binding.register);
        let count = if binding.count == 0 { "unbounded".to_owned() } else { binding.count.to_string() };
        let name = shown(binding.name.as_bytes());
        comment!(self, " {name:30} {kind:>10} {format:>7} {dimension:>11}{id} {place:>14} {count:>6} ");
    }
}
