//! Checks a program on its own.

mod flow;
mod outputs;
mod registers;
mod report;
mod slots;

use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_models::ShaderModel;

use self::report::Report;
use crate::features::switched_on;
use crate::generated::opcodes::Opcode;
use crate::generated::rules;
use crate::generated::slots::SlotKind;
use crate::generated::values::GlobalFlags;
use crate::model::Program;
use crate::text::profile;

impl Program {
    /// What is wrong with its instructions, its flow control and its declarations.
    ///
    /// ```
    /// let program = dxschema_fxc::Program::parse("vs_4_0\n dcl_temps 1\n mov r1.x, l(0)\n ret")?;
    /// assert_eq!(program.check()[0].to_string(), "instructions[1]: r1 is not declared");
    /// # Ok::<(), dxschema_fxc::ParseError>(())
    /// ```
    pub fn check(&self) -> Vec<Finding> {
        let mut report = Report::new(self);
        if !self.has_known_profile() {
            report.add(rules::TOKENS_PROFILE, None, || format!("Direct3D has no profile `{}`", profile(self)));
            return report.finish();
        }
        slots::check(&mut report);
        flow::check(&mut report);
        registers::check(&mut report);
        outputs::check(&mut report);
        options(&mut report);
        let is_required = |opcode: &&Opcode| opcode.is_required() && opcode.stages().contains(&self.stage);
        for &opcode in Opcode::values().iter().filter(is_required) {
            if !self.instructions.iter().any(|instruction| instruction.opcode() == opcode) {
                let (profile, mnemonic) = (profile(self), opcode.mnemonic_name().unwrap_or_default());
                report.add(rules::TOKENS_DECLARATION_MISSING, None, || format!("`{profile}` needs `{mnemonic}`"));
            }
        }
        report.finish()
    }

    fn has_known_profile(&self) -> bool {
        let oldest = match self.stage {
            ShaderKind::PIXEL
            | ShaderKind::VERTEX
            | ShaderKind::GEOMETRY
            | ShaderKind::COMPUTE
            | ShaderKind::LIBRARY => 4,
            ShaderKind::HULL | ShaderKind::DOMAIN => 5,
            _ => return false,
        };
        let is_before_dxil = |model: ShaderModel| model < ShaderModel::MODEL_6_0;
        ShaderModel::of(self.shader_model).is_some_and(is_before_dxil) && self.shader_model.major >= oldest
    }
}

/// Reports the first instruction that needs each option that is off.
fn options(report: &mut Report<'_>) {
    let instructions = &report.program.instructions;
    let declared =
        instructions.iter().filter_map(|own| own.number(SlotKind::GLOBAL_FLAGS)).fold(0, |all, own| all | own);
    for flag in GlobalFlags::all().difference(GlobalFlags(declared)).iter() {
        let needs_it = |opcode: Opcode| !(opcode.features() & switched_on(flag)).is_empty();
        if let Some(index) = instructions.iter().position(|own| needs_it(own.opcode())) {
            let word = flag.word_name().unwrap_or_default();
            report.add(rules::TOKENS_FLAG_MISSING, index, || format!("it needs `{word}` in `dcl_globalFlags`"));
        }
    }
}
