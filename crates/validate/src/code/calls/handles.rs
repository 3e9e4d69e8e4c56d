//! Where handles come from. Validation follows no `phi` or `select`: a handle is the result of one call.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use dxschema_dxil::operation::{Handle, HandleSource, NamedValue, OperandType, Operation};
use dxschema_dxil::operation::{ResourceProperties, ResourceTraits};
use dxschema_dxil::verify::At;
use dxschema_dxil::{CastOperator, Constant, Instruction, Type, Value, op};
use dxschema_runtime::resources::{ResourceClass, ResourceKind, SamplerKind};
use dxschema_runtime::shader_models::Capability;

use super::Invocation;
use crate::code::context::Code;
use crate::generated::code_calls::OPERATION_MISPLACED;
use crate::generated::code_instructions::VALUE_UNDEFINED;
use crate::generated::code_resources as rules;
use crate::generated::resource_rules::RESOURCE_SYMBOL;
use dxschema_reflect::interface::Binding;
use dxschema_reflect::metadata::{Resource, ResourceIndex};

/// The number that DXC has for no kind of sampler.
const INVALID_SAMPLER: SamplerKind = SamplerKind(3);

pub(super) struct Handles {
    /// In a library: each resource's global, the addresses in it, and what is loaded from those.
    loaded: BTreeMap<Value, ResourceProperties>,
    declared: OnceCell<ResourceIndex>,
    /// What the handle that an instruction gives has been traced to.
    traced: Vec<Option<ResourceProperties>>,
}

impl Handles {
    pub fn new(code: &Code<'_>) -> Self {
        let traced = vec![None; code.module.instruction_count()];
        let mut handles = Self { loaded: BTreeMap::new(), declared: OnceCell::new(), traced };
        if code.is_library {
            code.metadata.resources.iter().for_each(|resource| handles.follow(code, resource));
        }
        handles
    }

    /// What a handle among the operands refers to. `None` if that is reported as unknown, or if it is a node's.
    #[inline]
    pub fn operand(&mut self, it: Invocation<'_, '_>, operand: NamedValue) -> Option<ResourceProperties> {
        let handle = operand.value;
        if let Some(Constant::Undef | Constant::Null) = it.module.constant(handle) {
            it.fault(VALUE_UNDEFINED, operand, "was never given a handle");
            return None;
        }
        if operand.ty != OperandType::HANDLE {
            return None;
        }
        let resource = self.origin(&it, handle).filter(|resource| resource.kind() != ResourceKind::INVALID);
        match resource {
            None => {
                let source = if it.has(Capability::ANNOTATED_HANDLES.since()) {
                    "`AnnotateHandle`"
                } else {
                    "a call that makes one for a declared resource"
                };
                it.fault(rules::HANDLE_UNTRACEABLE, operand, format!("must be the result of {source}"));
            }
            Some(resource) if resource.traits().contains(ResourceTraits::REORDER_COHERENT) => {
                it.needs(
                    Capability::REORDERING.since(),
                    rules::HANDLE_REORDER_COHERENT_TOO_EARLY,
                    "a `reordercoherent` resource",
                );
            }
            Some(_) => {}
        }
        resource
    }

    #[inline]
    fn origin(&mut self, code: &Code<'_>, handle: Value) -> Option<ResourceProperties> {
        let Value::Instruction(id) = handle else { return None };
        self.traced[id.index()] = self.traced[id.index()].or_else(|| self.trace(code, handle));
        self.traced[id.index()]
    }

    fn trace(&self, code: &Code<'_>, handle: Value) -> Option<ResourceProperties> {
        let handle = Handle::of(code.module, handle);
        handle.properties.or_else(|| match handle.source {
            HandleSource::Id { .. } if !code.is_library => Some(properties(&declared(code, handle.source)?.binding)),
            HandleSource::Global { loaded, .. } => self.loaded.get(&loaded).copied(),
            _ => None,
        })
    }

    /// A call that makes or annotates a handle.
    pub fn creation(&self, it: Invocation<'_, '_>) {
        let misplaced = |message: &str| it.report(OPERATION_MISPLACED, message);
        match it.call.operation {
            Operation::CREATE_HANDLE_FOR_LIB if !it.is_library => {
                misplaced("only a library makes handles from globals")
            }
            Operation::CREATE_HANDLE if it.is_library => {
                misplaced("a library makes handles from globals, not from ids")
            }
            Operation::CREATE_HANDLE if it.has(Capability::ANNOTATED_HANDLES.since()) => {
                misplaced(&format!(
                    "from shader model {} on, handles are made from bindings, not from ids",
                    Capability::ANNOTATED_HANDLES.since()
                ));
            }
            operation => {
                let handle = Handle::of(it.module, it.id.into());
                reference(it, handle);
                if operation == Operation::CREATE_HANDLE_FROM_BINDING {
                    self.declaration(it, handle.source);
                }
            }
        }
    }

    fn declaration(&self, it: Invocation<'_, '_>, source: HandleSource) {
        let HandleSource::Range { range, .. } = source else { return };
        let resources = &it.metadata.resources;
        let found = self.declared.get_or_init(|| ResourceIndex::new(resources)).find(it.module, source);
        if let Some(letter) = range.class.register_name()
            && found.is_none_or(|at| resources[at].binding.last_register() < range.last)
        {
            let (first, last, space) = (range.first, range.last, range.space);
            let message = format!("no resource is declared for {letter}{first} to {letter}{last} in space {space}");
            it.report(rules::HANDLE_WITHOUT_RESOURCE, message);
        }
    }

    fn follow(&mut self, code: &Code<'_>, resource: &Resource) {
        let (module, uses, own) = (code.module, code.analyses.uses(), properties(&resource.binding));
        let mut pending = vec![resource.symbol];
        while let Some(value) = pending.pop() {
            if let Some(other) = self.loaded.insert(value, own) {
                if other != own {
                    let message = format!(
                        "{} stands for {} and for {}",
                        code.findings.value(At::Module, value),
                        describe(other),
                        describe(own)
                    );
                    code.findings.add(rules::RESOURCE_GLOBAL_SHARED, At::Module, message);
                }
                continue;
            }
            for user in uses.users(value) {
                match module.definition(user) {
                    Some(
                        Instruction::ElementPointer { .. } | Instruction::Load { .. } | Instruction::AtomicLoad { .. },
                    ) => pending.push(user),
                    Some(Instruction::Call { .. }) => {}
                    Some(Instruction::Cast { operator: CastOperator::BITCAST, .. }) if uses.users(user).len() == 0 => {}
                    _ => {
                        let message = format!(
                            "the resource `@{}` can only be indexed, loaded and passed to a call",
                            module.name(resource.symbol)
                        );
                        code.findings.add(rules::RESOURCE_GLOBAL_MISUSED, code.place(user), message);
                    }
                }
            }
        }
    }
}

/// What such a call names must exist.
fn reference(it: Invocation<'_, '_>, handle: Handle) {
    let unknown = |operand, problem: &str| it.fault(rules::REFERENCE_OUT_OF_RANGE, operand, problem);
    let register = |index, first: u32, last: u32| {
        if let Some(register) = it.number(index).filter(|&register| !(first..=last).contains(&(register as u32))) {
            unknown(index, &format!("is {register}, but the resource has the registers {first} to {last}"));
        }
    };
    if let Some(op::CreateHandle { range_id, index, .. }) = it.call.named_view() {
        match declared(&it, handle.source) {
            None => unknown(range_id, "and `resourceClass` must be constants that name a declared resource"),
            Some(Resource { pointee: None, .. }) => {
                it.fault(RESOURCE_SYMBOL, range_id, "names a resource whose symbol must be a pointer to its type");
            }
            Some(&Resource { pointee: Some(ty), .. })
                if it.number(index).is_none() && !matches!(it.module[ty], Type::Array { .. }) =>
            {
                unknown(index, "must be a constant, since the resource is no array");
            }
            Some(Resource { binding, .. }) => {
                let last = binding.count.map_or(u32::MAX, |count| binding.register.wrapping_add(count).wrapping_sub(1));
                register(index, binding.register, last);
            }
        }
    } else if let Some(op::CreateHandleFromBinding { bind, index, .. }) = it.call.named_view() {
        match handle.source {
            HandleSource::Range { range, .. } if range.class.is_known() => register(index, range.first, range.last),
            _ => unknown(bind, "must be a constant that ends in a class from 0 to 3"),
        }
    } else if let Some(op::AnnotateHandle { props, .. }) = it.call.named_view()
        && handle.properties.and_then(ResourceProperties::class).is_none()
    {
        unknown(props, "must be a constant that gives the resource a kind");
    }
}

/// Such as `a Texture2D (SRV)`.
pub(super) fn describe(resource: ResourceProperties) -> String {
    match resource.class() {
        Some(ResourceClass::SAMPLER) if resource.traits().contains(ResourceTraits::COUNTS_OR_COMPARES) => {
            "a comparison sampler".into()
        }
        Some(ResourceClass::SAMPLER) => "a plain sampler".into(),
        Some(ResourceClass::CBV) => "a constant buffer".into(),
        Some(class) => format!("a {} ({class})", resource.kind()),
        None => "no resource".into(),
    }
}

fn declared<'m>(code: &Code<'m>, source: HandleSource) -> Option<&'m Resource> {
    let HandleSource::Id { class, id, .. } = source else { return None };
    code.metadata.resources_of(class).get(code.module.unsigned(id)? as usize)
}

/// What an annotation would say of a declared resource, but for the number of components, which no rule reads.
fn properties(binding: &Binding) -> ResourceProperties {
    let mut traits = ResourceTraits::empty();
    traits.set(ResourceTraits::WRITABLE, binding.class == ResourceClass::UAV);
    traits.set(ResourceTraits::RASTERIZER_ORDERED, binding.rasterizer_ordered);
    traits.set(ResourceTraits::GLOBALLY_COHERENT, binding.globally_coherent);
    traits.set(ResourceTraits::REORDER_COHERENT, binding.reorder_coherent);
    traits.set(
        ResourceTraits::COUNTS_OR_COMPARES,
        binding.has_counter || binding.sampler == Some(SamplerKind::COMPARISON),
    );
    let detail = match binding.kind {
        _ if binding.sampler == Some(INVALID_SAMPLER) => return ResourceProperties::default(),
        ResourceKind::STRUCTURED_BUFFER => binding.stride,
        kind if kind.is_typed() => {
            Some(binding.component_type.unwrap_or_default().0 & 0xFF | (binding.samples.unwrap_or(0) & 0xFF) << 16)
        }
        _ => binding.size.or(binding.feedback.map(|feedback| feedback.0)),
    };
    ResourceProperties::new(binding.kind, traits, detail.unwrap_or(0))
}
