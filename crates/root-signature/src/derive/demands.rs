//! The runs of registers that a derived root signature must add, and which stages share each.

use std::collections::BTreeMap;

use dxschema_diagnostic::{did_you_mean, quoted};
use dxschema_hlsl::buffer::Buffer;
use dxschema_reflect::reflect::{Binding, Reflection};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::ShaderVisibility;
use dxschema_runtime::{Error, Result};

use super::options::{DeriveOptions, Placement};
use crate::bindings::Coverage;
use crate::entries::{Index, Registers, entries, visibility_of};
use crate::library::Libraries;

/// Layouts with more members than this are not compared, and so count as different.
const MAX_COMPARED_MEMBERS: u64 = 1 << 16;

/// Registers that must lie within one entry.
#[derive(Clone, Copy)]
pub struct Demand<'a> {
    pub registers: Registers,
    pub visibility: ShaderVisibility,
    pub placement: Option<&'a Placement>,
    /// The bytes of the largest constant buffer there.
    pub size: u32,
    pub binding: &'a Binding,
    shader: &'a Reflection,
    company: Company,
}

/// The shaders that may run in the same draw or dispatch, and so cannot take turns at a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Company {
    None,
    OtherGraphicsStages,
    /// The graphics entry points of the library at this place.
    Library(usize),
    StateObject,
}

/// What `base` lacks, in the order of the registers, such that no stage sees a register twice.
pub fn of<'a>(
    stages: &[&'a Reflection],
    libraries: &[&'a Reflection],
    state: &Libraries<'_>,
    base: &RootSignature,
    options: &'a DeriveOptions,
) -> Result<Vec<Demand<'a>>> {
    let mut demands = Vec::new();
    for shader in stages {
        let is_graphics = shader.stage.map(visibility_of) != Some(ShaderVisibility::ALL);
        let company = if is_graphics { Company::OtherGraphicsStages } else { Company::None };
        demands.extend(shader.bindings.iter().filter_map(|binding| Demand::new(shader, binding, company)));
    }
    demands.extend(of_libraries(libraries, state));

    let mut coverages = BTreeMap::new();
    let mut is_missing = |demand: &Demand<'_>| {
        let stage = demand.visibility.shader_kind().unwrap_or(ShaderKind::LIBRARY);
        coverages.entry(stage).or_insert_with(|| Coverage::new(base, stage)).overlapping(demand.registers).is_none()
    };
    let held: Vec<_> = demands.extract_if(.., |demand| !is_missing(demand)).collect();
    for (name, placement) in &options.placements {
        place(&mut demands, &held, name, placement)?;
    }
    demands.sort_by_key(|Demand { registers, .. }| (registers.class, registers.space, registers.first));
    merged(&demands, &Index::by_space(entries(base)))
}

/// The bindings that some function takes from its global root signature.
fn of_libraries<'a>(libraries: &[&'a Reflection], state: &Libraries<'_>) -> Vec<Demand<'a>> {
    let coverages: Vec<_> = state.roots.iter().map(|root| Coverage::new(&root.model, ShaderKind::LIBRARY)).collect();
    // For each binding that a function uses, the company in which one takes it from the global root signature.
    let mut uses: BTreeMap<(usize, usize), Option<Company>> = BTreeMap::new();
    for export in &state.exports {
        let company = match export.function.stage {
            ShaderKind::COMPUTE | ShaderKind::LIBRARY => Company::None,
            stage if stage.is_ray_tracing() || stage == ShaderKind::NODE => Company::StateObject,
            _ => Company::Library(export.library),
        };
        for &at in &export.function.bindings {
            let registers = libraries[export.library].bindings.get(at).and_then(Registers::of);
            let is_local =
                export.local.zip(registers).is_some_and(|(root, it)| coverages[root].overlapping(it).is_some());
            let known = uses.entry((export.library, at)).or_default();
            *known = (*known).max((!is_local).then_some(company));
        }
    }
    let mut demands = Vec::new();
    for (library, shader) in libraries.iter().enumerate() {
        demands.extend(shader.bindings.iter().enumerate().filter_map(|(at, binding)| {
            Demand::new(shader, binding, uses.get(&(library, at)).copied().unwrap_or(Some(Company::None))?)
        }));
    }
    demands
}

/// Gives `placement` to the bindings that `name` selects. `held` are those that the base has.
fn place<'a>(demands: &mut [Demand<'a>], held: &[Demand<'_>], name: &str, placement: &'a Placement) -> Result<()> {
    let mut is_found = false;
    for demand in demands.iter_mut().filter(|demand| demand.is_called(name)) {
        is_found = true;
        if demand.placement.replace(placement).is_some_and(|earlier| earlier != placement) {
            return Err(demand.placed_twice());
        }
    }
    let names = demands.iter().map(|demand| &*demand.binding.name);
    let problem = match held.iter().any(|demand| demand.is_called(name)) {
        _ if is_found => return Ok(()),
        true => format!("the base already holds {}; change it there", quoted(name)),
        false => {
            let help = did_you_mean(name, names).map(|help| format!("; {help}")).unwrap_or_default();
            format!("no shader takes {} from its global root signature{help}", quoted(name))
        }
    };
    Err(Error::invalid(problem))
}

fn merged<'a>(demands: &[Demand<'a>], base: &Index) -> Result<Vec<Demand<'a>>> {
    let mut entries = Vec::new();
    for group in overlapping(demands) {
        let (first, whole) = (&group[0], Demand::over(group));
        // Stages number their registers apart, so two of them share an entry only for what is the same in every way.
        let is_shared = || group.iter().all(|it| it.is_same(first)) && base.overlapping(first.registers).is_none();
        if group.iter().any(|demand| demand.visibility == ShaderVisibility::ALL) {
            refuse_rivals(group)?;
            entries.push(Demand { visibility: ShaderVisibility::ALL, ..whole? });
        } else if group.iter().any(|demand| demand.visibility != first.visibility) && is_shared() {
            entries.push(Demand { visibility: ShaderVisibility::ALL, ..whole? });
        } else {
            for &visibility in ShaderVisibility::values() {
                let own: Vec<_> = group.iter().filter(|demand| demand.visibility == visibility).copied().collect();
                entries.extend(overlapping(&own).map(Demand::over).collect::<Result<Vec<_>>>()?);
            }
        }
    }
    Ok(entries)
}

/// Fails if the one entry that `group` gets would have to hold two resources at the same time.
fn refuse_rivals(group: &[Demand<'_>]) -> Result<()> {
    let mut group = group.to_vec();
    group.sort_by_key(|demand| demand.company);
    for run in group.chunk_by(|left, right| left.company == right.company).flat_map(overlapping) {
        let first = &run[0];
        let fix = match first.company {
            Company::OtherGraphicsStages if run.iter().any(|demand| demand.visibility != first.visibility) => {
                "a compute shader or library needs that register visible to all; derive a root signature for each"
            }
            Company::Library(_) => "the stages in one library use both; move one, or compile each stage on its own",
            Company::StateObject => "one state object uses both; move one, or bind them with local root signatures",
            _ => continue,
        };
        if let Some(rival) = run[1..].iter().find(|demand| !demand.is_same(first)) {
            return Err(Error::invalid(format_args!("{first} and {rival} would share a slot, since {fix}")));
        }
    }
    Ok(())
}

/// The runs of sorted demands that share registers.
fn overlapping<'a, 'd>(mut demands: &'d [Demand<'a>]) -> impl Iterator<Item = &'d [Demand<'a>]> {
    std::iter::from_fn(move || {
        let mut held = demands.first()?.registers;
        let joins = |Demand { registers: next, .. }: &&Demand<'_>| {
            let joins = (next.class, next.space) == (held.class, held.space) && next.first <= held.last;
            held.last = held.last.max(next.last);
            joins
        };
        let count = demands.iter().take_while(joins).count();
        demands.split_off(..count)
    })
}

impl<'a> Demand<'a> {
    fn new(shader: &'a Reflection, binding: &'a Binding, company: Company) -> Option<Self> {
        let (registers, visibility) = (Registers::of(binding)?, visibility_of(shader.stage?));
        Some(Self { registers, visibility, placement: None, size: binding.size.unwrap_or(0), binding, shader, company })
    }

    /// The first of a run, stretched over all of it.
    fn over(run: &[Self]) -> Result<Self> {
        let mut whole = run[0];
        for demand in run {
            if whole.placement.zip(demand.placement).is_some_and(|(one, other)| one != other) {
                return Err(demand.placed_twice());
            }
            whole.placement = whole.placement.or(demand.placement);
            whole.registers.last = whole.registers.last.max(demand.registers.last);
            whole.size = whole.size.max(demand.size);
        }
        Ok(whole)
    }

    fn placed_twice(&self) -> Error {
        Error::invalid(format_args!("two different places are asked for {self}"))
    }

    fn is_called(&self, name: &str) -> bool {
        let (letter, Registers { space, first, .. }) = (self.registers.letter(), self.registers);
        let register = name.replace(' ', "").to_ascii_lowercase();
        let register = if register.contains(',') { register } else { register + ",space0" };
        (self.binding.name == name && !name.is_empty()) || register == format!("{letter}{first},space{space}")
    }

    /// Whether the two are known to be one resource. Stripped ones are not.
    fn is_same(&self, other: &Self) -> bool {
        let outline = |Self { binding, registers, .. }: &Self| {
            (
                &binding.name,
                *registers,
                binding.kind,
                binding.size,
                binding.stride,
                &binding.element_type,
                binding.sampler,
            )
        };
        let has_same_layout = match (self.layout(), other.layout()) {
            (Some(left), Some(right)) => have_same_members(left, right),
            // The compiler gives every shader's loose constants the same name.
            _ => !self.binding.name.starts_with('$'),
        };
        !self.binding.name.is_empty() && outline(self) == outline(other) && has_same_layout
    }

    fn layout(&self) -> Option<&'a Buffer> {
        let buffer = self.binding.buffer.and_then(|at| self.shader.buffers.get(at));
        buffer.or(self.binding.element.as_ref()).filter(|buffer| !buffer.members.is_empty())
    }
}

/// Which members are used makes no difference.
fn have_same_members(left: &Buffer, right: &Buffer) -> bool {
    let mut pairs = left.members.iter().zip(&right.members);
    left.members.len() == right.members.len()
        && left.nested_member_count() <= MAX_COMPARED_MEMBERS
        && pairs.all(|(left, right)| (&left.name, left.offset, &left.ty) == (&right.name, right.offset, &right.ty))
}

/// `` `albedo` (t0, space 0) ``.
impl std::fmt::Display for Demand<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.registers.of_binding(Some(&*self.binding.name).filter(|name| !name.is_empty())))
    }
}
