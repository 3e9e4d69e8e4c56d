//! Checks a shader against a root signature, as DXC's `VerifyRootSignatureWithShaderPSV` does.

use dxschema_reflect::reflect;
use dxschema_runtime::Finding;
use dxschema_runtime::pipeline_state::PsvBinding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceType;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::ShaderVisibility;

use super::entries::{Entry, Index, Payload, Place, Registers, entries, visibility_of};
use crate::generated::root_signature_rules as rules;

/// Registers that a shader binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding<'a> {
    /// The variable's name, for messages.
    pub name: Option<&'a str>,
    /// What is bound.
    pub resource_type: ResourceType,
    /// The register space.
    pub space: u32,
    /// The first register.
    pub lower_bound: u32,
    /// The last register, or `u32::MAX` for an unbounded array.
    pub upper_bound: u32,
}

impl<'a> Binding<'a> {
    /// A binding without a name.
    pub const fn new(resource_type: ResourceType, space: u32, lower_bound: u32, upper_bound: u32) -> Self {
        Self { name: None, resource_type, space, lower_bound, upper_bound }
    }

    /// The same binding with a name. An empty one, as stripped reflection leaves, is none.
    #[must_use]
    pub const fn named(self, name: &'a str) -> Self {
        Self { name: if name.is_empty() { None } else { Some(name) }, ..self }
    }

    /// A reflected binding, unless a library leaves its register to the linker.
    pub(crate) fn of(binding: &'a reflect::Binding) -> Option<Self> {
        let Registers { space, first, last, .. } = Registers::of(binding)?;
        Some(Self::new(binding.resource_type(), space, first, last).named(&binding.name))
    }

    fn registers(&self) -> Option<Registers> {
        let (first, last) = (self.lower_bound, self.upper_bound.max(self.lower_bound));
        Some(Registers { class: self.resource_type.class()?, space: self.space, first, last })
    }
}

impl From<&PsvBinding> for Binding<'_> {
    fn from(binding: &PsvBinding) -> Self {
        Self::new(binding.resource_type, binding.space, binding.lower_bound, binding.upper_bound)
    }
}

/// Checks that each of a shader's bindings lies within one entry that its stage sees, and that no flag denies the stage.
pub fn check_bindings(signature: &RootSignature, stage: ShaderKind, bindings: &[Binding<'_>]) -> Vec<Finding> {
    Coverage::new(signature, stage).check_all(bindings)
}

/// What a shader reads of a constant buffer.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// The end of the last byte.
    pub end: u32,
    /// Whether it is known to pick a place at run time.
    pub is_indexed: bool,
}

/// A root signature as one stage sees it. Only `visible` decides; the other two explain a failure.
pub struct Coverage<'a> {
    signature: &'a RootSignature,
    stage: ShaderKind,
    visibility: ShaderVisibility,
    visible: Index,
    hidden: Index,
    in_any_space: Index,
}

impl<'a> Coverage<'a> {
    pub fn new(signature: &'a RootSignature, stage: ShaderKind) -> Self {
        let visibility = visibility_of(stage);
        let (visible, hidden): (Vec<Entry>, Vec<Entry>) = entries(signature)
            .into_iter()
            .partition(|entry| [ShaderVisibility::ALL, visibility].contains(&entry.visibility));
        let in_any_space = Index::new(visible.clone(), |registers| (registers.class, 0));
        Self {
            signature,
            stage,
            visibility,
            in_any_space,
            visible: Index::by_space(visible),
            hidden: Index::by_space(hidden),
        }
    }

    /// A visible entry that holds any of `registers`.
    pub fn overlapping(&self, registers: Registers) -> Option<&Entry> {
        self.visible.overlapping(registers)
    }

    /// Whether a visible entry holds any register of `binding`.
    pub fn touches(&self, binding: &Binding<'_>) -> bool {
        binding.registers().is_some_and(|registers| self.overlapping(registers).is_some())
    }

    pub fn check_all(&self, bindings: &[Binding<'_>]) -> Vec<Finding> {
        let denied = bindings.iter().find_map(|binding| self.check_denial(binding));
        denied.into_iter().chain(bindings.iter().filter_map(|binding| self.check(binding))).collect()
    }

    pub fn check_denial(&self, binding: &Binding<'_>) -> Option<Finding> {
        let flag = (self.signature.flags & self.visibility.denied_by()).hlsl_name()?;
        let (shader, subject) = (self.shader(), binding.registers()?.of_binding(binding.name));
        let message = format!("{shader} binds {subject}, but the root flags deny it access; remove {flag}");
        Some(rules::ROOT_STAGE_DENIED.finding(message))
    }

    /// If root constants hold `binding`, whether they allow what the shader reads.
    pub fn check_constants(&self, binding: &Binding<'_>, reading: impl FnOnce() -> Reading) -> Option<Finding> {
        let registers @ Registers { first, space, .. } = binding.registers()?;
        let Place::Parameter(index, _) = self.visible.at_first_of(registers)?.place else { return None };
        let count = self.signature.parameters[index].payload.as_constants()?.count;
        let Reading { end, is_indexed } = reading();
        let words = end.div_ceil(4);
        if words > count {
            return Some(rules::ROOT_CONSTANTS_TOO_FEW.finding(format!(
                "the shader reads {words} words of b{first} in space {space}, but root parameter {index} has {count}; \
                 give it `num32BitConstants={words}`"
            )));
        }
        is_indexed.then(|| {
            rules::ROOT_CONSTANTS_INDEXED.finding(format!(
                "the shader indexes {} at run time, which root constants do not allow; bind it as a `CBV`",
                registers.of_binding(binding.name)
            ))
        })
    }

    fn shader(&self) -> String {
        let stage = self.stage.stage_name().filter(|_| self.stage != ShaderKind::LIBRARY);
        stage.map_or("the shader".to_owned(), |stage| format!("the {stage} shader"))
    }

    pub fn check(&self, binding: &Binding<'_>) -> Option<Finding> {
        let registers = binding.registers()?;
        // Of an unbounded array, DXC asks only for the first register.
        let last = if registers.is_unbounded() { registers.first } else { registers.last };
        let covers = |entry: &&Entry| entry.registers.last >= last;
        let subject = || registers.of_binding(binding.name);
        let start = self.visible.at_first_of(registers);

        if let Some(Entry { place, .. }) = start.filter(covers) {
            let is_address = matches!(place, Place::Parameter(_, Payload::Descriptor));
            return (is_address && !binding.resource_type.fits_root_descriptor()).then(|| {
                let has_counter = binding.resource_type == ResourceType::UAV_STRUCTURED_WITH_COUNTER;
                let kind = if has_counter { "has a counter" } else { "is a texture or typed buffer" };
                rules::ROOT_BINDING_NEEDS_TABLE.finding(format!(
                    "{} {kind}, but {place} is a root descriptor; replace it with `{}`",
                    subject(),
                    table_for(registers)
                ))
            });
        }
        if let Some(entry) = self.hidden.at_first_of(registers).filter(covers) {
            let name = |visibility: ShaderVisibility| visibility.hlsl_name().unwrap_or_default();
            let mut fix = name(ShaderVisibility::ALL).to_owned();
            if self.visibility != ShaderVisibility::ALL {
                fix += &format!(", or add an entry with {}", name(self.visibility));
            }
            return Some(rules::ROOT_BINDING_INVISIBLE.finding(format!(
                "{} is in {}, which has {} and is hidden from {}; give it {fix}",
                subject(),
                entry.place,
                name(entry.visibility),
                self.shader()
            )));
        }
        let problem = match (start, self.in_any_space.at_first_of(registers).filter(covers)) {
            (Some(Entry { place: place @ Place::Parameter(_, Payload::Range(_)), registers: held, .. }), _) => format!(
                "does not fit in {place} ({held}), and ranges are not joined; give that range `numDescriptors={}`",
                u64::from(last - held.first) + 1
            ),
            (Some(Entry { place, .. }), _) => {
                format!("is an array, but {place} binds one register; replace it with `{}`", table_for(registers))
            }
            (None, Some(Entry { place, registers: held, .. })) => format!(
                "is not in the root signature; add `{}`, or if {place} is meant, change its space from {}",
                table_for(registers),
                held.space
            ),
            (None, None) => format!("is not in the root signature; add `{}`", table_for(registers)),
        };
        Some(rules::ROOT_BINDING_UNCOVERED.finding(format!("{} {problem}", subject())))
    }
}

/// The clause that binds `registers`.
fn table_for(registers: Registers) -> String {
    let Registers { class, space, first, last } = registers;
    let count = match last {
        _ if last == first => String::new(),
        u32::MAX => ", numDescriptors=unbounded".to_owned(),
        _ => format!(", numDescriptors={}", last - first + 1),
    };
    let space = if space == 0 { String::new() } else { format!(", space={space}") };
    format!("DescriptorTable({}({}{first}{count}{space}))", class.hlsl_name().unwrap_or_default(), registers.letter())
}
