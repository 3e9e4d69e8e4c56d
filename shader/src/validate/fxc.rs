//! The checks that apply to FXC's shaders, libraries and effects.

use std::collections::BTreeMap;

use dxschema::Finding;
use dxschema::container::PartType;
use dxschema::program::ShaderKind;
use dxschema::root_signature::RootSignature;

use super::{Checker, rules};
use crate::generated::signature_rules::SIGNATURE_OVERLAP;
use crate::reflect::{Parameter, Reflection};

impl Checker<'_> {
    pub(super) fn fxc(&mut self, embedded: Option<&RootSignature>) {
        let shader = match Reflection::of(&self.container) {
            Ok(shader) => shader,
            Err(error) if self.unreadable.is_empty() => {
                return self.add(rules::PART_UNREADABLE.finding(error.to_string()));
            }
            Err(_) => return,
        };
        if let Some(point) = shader.entry_point() {
            let is_tessellation = [ShaderKind::HULL, ShaderKind::DOMAIN].contains(&point.stage);
            let required =
                [PartType::ISGN, PartType::OSGN].into_iter().chain(is_tessellation.then_some(PartType::PCSG));
            for usual in required {
                if !self.container.parts().any(|part| PartType::from(part.tag()).signature() == usual.signature()) {
                    self.missing(usual, "this shader");
                }
            }
            for rows in [&point.inputs, &point.outputs, &point.patch_or_primitive] {
                self.findings.extend(overlaps(rows));
            }
        }
        self.fxc_bindings(&shader, embedded);
        self.fxc_features(&shader);
    }
}

fn overlaps(rows: &[Parameter]) -> impl Iterator<Item = Finding> {
    let mut owners = BTreeMap::new();
    rows.iter().filter_map(move |row| {
        let register = row.register?;
        let claims = row.mask.iter().filter_map(|column| owners.insert((row.stream, register, column.0), row));
        let earlier = claims.last()?;
        Some(SIGNATURE_OVERLAP.finding(format!(
            "`{:.64}{}` and `{:.64}{}` share a component of register {register}",
            earlier.semantic, earlier.index, row.semantic, row.index
        )))
    })
}
