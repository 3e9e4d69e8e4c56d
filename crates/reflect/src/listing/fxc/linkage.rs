//! What FXC's header says about linking: a library's functions and their parameters, and a shader's classes.

use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::definition_values::{VariableClass, VariableType};
use dxschema_runtime::legacy::{FunctionParameter, FunctionSignature, Interfaces, LibraryHeader};

use super::definitions::{numeric_type, span};
use crate::listing::comments::{Comments, comment, shown};
use crate::listing::signatures::columns;

const RULE: &str = " +----------+---------+---------------------------------------";

impl Comments {
    pub(super) fn library(&mut self, header: &LibraryHeader) {
        comment!(self);
        comment!(self, " Library:  flags {:x}, {} functions:", header.flags, header.functions.len());
        for (index, function) in header.functions.iter().enumerate() {
            comment!(self, " {index:3}  {}", shown(function.name.as_bytes()));
        }
        self.heading(format_args!("Created by:  {}", shown(header.creator.as_bytes())));
    }

    pub(super) fn parameters(&mut self, function: &FunctionSignature) {
        let Some((result, parameters)) = function.parameters.split_first() else { return };
        let returns = if result.base_type == VariableType::VOID { "no" } else { "yes" };
        self.heading(format_args!(
            "Function parameter signature (return: {returns}, parameters: {}):",
            parameters.len()
        ));
        comment!(self, " Name                 SemanticName         In 1st,Num,Mask Out 1st,Num,Mask {:31}", "Type");
        comment!(self, " -------------------- -------------------- --------------- ---------------- {:-<30} ", "");
        function.parameters.iter().for_each(|parameter| self.parameter(parameter));
        comment!(self);
    }

    fn parameter(&mut self, parameter: &FunctionParameter) {
        let &FunctionParameter { class, base_type, rows, columns: width, .. } = parameter;
        let place = |letter: char, register: Option<u32>, component: Option<u32>| {
            let mask = ((1u32 << width.min(4)) - 1) << component.unwrap_or(0).min(4);
            register.map(|register| format!("{letter}{register:<3}{rows:3}   {}", columns(ComponentMask(mask as u8))))
        };
        let input = place('v', parameter.input_register, parameter.input_component).unwrap_or_default();
        let output = place('o', parameter.output_register, parameter.output_component).unwrap_or_default();
        let direction: String = parameter.direction.iter().filter_map(|direction| direction.hlsl_name()).collect();
        // The rows that are stored are registers, each of which has a column of such a matrix.
        let (rows, width) = if class == VariableClass::MATRIX_COLUMNS { (width, rows) } else { (rows, width) };
        let ty = match base_type {
            VariableType::VOID => "void".to_owned(),
            _ => format!("{direction} {}", numeric_type(class, base_type, rows, width)),
        };
        let semantic = shown(parameter.semantic.as_ref().map_or(&[][..], |semantic| semantic.as_bytes()));
        comment!(self, " {:20} {semantic:20} {input:>15} {output:>16} {ty}", shown(parameter.name.as_bytes()));
    }

    pub(super) fn interfaces(&mut self, interfaces: &Interfaces) {
        self.heading(format_args!("Available Class Types:"));
        comment!(self, " Name                             ID CB Stride Texture Sampler");
        comment!(self, " ------------------------------ ---- --------- ------- -------");
        for (id, class) in interfaces.classes.iter().enumerate() {
            let name = shown(class.name.as_bytes());
            comment!(self, " {name:30} {id:4} {:9} {:7} {:7}", class.buffer_stride, class.textures, class.samplers);
        }
        if !interfaces.instances.is_empty() {
            self.heading(format_args!("Available Class Instances:"));
            comment!(self, " Name                        Type CB CB Offset Texture Sampler");
            comment!(self, " --------------------------- ---- -- --------- ------- -------");
        }
        for instance in &interfaces.instances {
            let elements = if instance.elements > 1 { format!("[{}]", instance.elements) } else { String::new() };
            let name = format!("{}{elements}", shown(instance.name.as_bytes()));
            let [buffer, offset, texture, sampler] =
                [instance.buffer, instance.buffer_offset, instance.texture, instance.sampler]
                    .map(|number| if number == u16::MAX { "-".to_owned() } else { number.to_string() });
            comment!(self, " {name:27} {:4} {buffer:>2} {offset:>9} {texture:>7} {sampler:>7}", instance.class);
        }
        self.heading(format_args!("Interface slots, {} total:", interfaces.slot_count));
        comment!(self, "             Slots");
        comment!(self, "{RULE}");
        let mut first = 0u32;
        for range in &interfaces.ranges {
            let classes: String = range.classes.iter().map(|class| format!("{class:<4} ")).collect();
            let tables: String = range.function_tables.iter().map(|table| format!("{table:<4} ")).collect();
            let slots = span("", first, range.slots);
            let (start, end) = slots.split_at(slots.find('-').unwrap_or(slots.len()));
            comment!(self, " | Type ID  |{start:>4}{end:5}|{classes}");
            comment!(self, " | Table ID |         |{tables}");
            comment!(self, "{RULE}");
            first = first.saturating_add(range.slots);
        }
    }
}
