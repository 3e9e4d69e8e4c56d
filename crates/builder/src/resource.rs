//! Resources: how they are described, and what handles and metadata say of them.

use dxschema_dxil::dx::records::{Cbv, Sampler, Srv, Uav};
use dxschema_dxil::dx::tags::ViewTag;
use dxschema_dxil::dx::{Link, Writer};
use dxschema_dxil::operation::{ResourceProperties, ResourceTraits};
use dxschema_dxil::{GlobalId, Value};
use dxschema_reflect::model;
use dxschema_reflect::reflect::Binding;
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::{ResourceClass, ResourceKind, SamplerKind};
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer::{self, Element, Numeric, Packing};

use crate::types::{Placer, Type, stored};

/// A texture, buffer or sampler, or an array of them. The register that it is declared at says whether it is writable.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    binding: Binding,
    content: Option<Type>,
    is_array: bool,
}

impl Resource {
    fn new(kind: ResourceKind, content: Option<Type>) -> Self {
        Self { binding: model!(Binding { kind, count: Some(1) }), content, is_array: false }
    }

    /// A texture of this shape, whose texels are a scalar or a vector.
    pub fn texture(kind: ResourceKind, texel: Type) -> Self {
        Self::new(kind, Some(texel))
    }

    /// A buffer whose elements have a format.
    pub fn typed(element: Type) -> Self {
        Self::new(ResourceKind::TYPED_BUFFER, Some(element))
    }

    /// A buffer of equal elements.
    pub fn structured(element: Type) -> Self {
        Self::new(ResourceKind::STRUCTURED_BUFFER, Some(element))
    }

    /// A buffer that is addressed by byte. See [`Place::bytes`](crate::Place::bytes).
    pub fn raw() -> Self {
        Self::new(ResourceKind::RAW_BUFFER, None)
    }

    /// `ConstantBuffer<T>`. Unlike a [`constant_buffer`](crate::Builder::constant_buffer), it can be an array.
    pub fn constants(structure: Type) -> Self {
        Self::new(ResourceKind::CBUFFER, Some(structure))
    }

    /// A scene to trace rays through.
    pub fn acceleration_structure() -> Self {
        // The validator demands a component type, although it has none.
        Self::new(ResourceKind::RT_ACCELERATION_STRUCTURE, None).with(|it| it.component_type = Some(ComponentType::I32))
    }

    /// A sampler that filters.
    pub fn sampler() -> Self {
        Self::new(ResourceKind::SAMPLER, None).with(|binding| binding.sampler = Some(SamplerKind::DEFAULT))
    }

    /// A sampler that compares.
    pub fn comparison_sampler() -> Self {
        Self::sampler().with(|binding| binding.sampler = Some(SamplerKind::COMPARISON))
    }

    /// An array of it. `None` is one without a bound.
    #[must_use]
    pub fn array(self, count: impl Into<Option<u32>>) -> Self {
        Self { is_array: true, ..self.with(|binding| binding.count = count.into()) }
    }

    /// Gives a writable structured buffer a hidden counter.
    #[must_use]
    pub fn with_counter(self) -> Self {
        self.with(|binding| binding.has_counter = true)
    }

    /// Lets other thread groups see its writes.
    #[must_use]
    pub fn globally_coherent(self) -> Self {
        self.with(|binding| binding.globally_coherent = true)
    }

    /// Makes its accesses keep the order of primitives.
    #[must_use]
    pub fn rasterizer_ordered(self) -> Self {
        self.with(|binding| binding.rasterizer_ordered = true)
    }

    fn with(mut self, change: impl FnOnce(&mut Binding)) -> Self {
        change(&mut self.binding);
        self
    }

    /// It as a resource of this class, with its content laid out.
    pub(crate) fn bind(self, name: &str, class: ResourceClass, native_16bit: bool) -> Result<Bound> {
        let packing = if class == ResourceClass::CBV { Packing::Constant } else { Packing::Structured };
        let content = self.content.map(|ty| Placer::new(packing, native_16bit).place(&ty)).transpose()?;
        Bound::new(name, class, self.binding, content, self.is_array)
    }
}

/// A resource that has been declared.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub binding: Binding,
    /// A texel, an element, or the struct of a constant buffer. It is unknown in a stripped shader.
    pub content: Option<buffer::Type>,
    pub is_array: bool,
    pub origin: Origin,
}

/// What a handle is made from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// The record with this id, among those of its class.
    Record(u32),
    /// A library's variable.
    Global(GlobalId),
    Heap,
}

impl Bound {
    pub fn new(
        name: &str,
        class: ResourceClass,
        mut binding: Binding,
        content: Option<buffer::Type>,
        is_array: bool,
    ) -> Result<Self> {
        let refuse = |problem: &str| Err(Error::invalid(format_args!("the resource `{name}` {problem}")));
        (binding.name, binding.class) = (name.to_owned(), class);
        let classes: &[ResourceClass] = match binding.kind {
            ResourceKind::CBUFFER => &[ResourceClass::CBV],
            ResourceKind::SAMPLER => &[ResourceClass::SAMPLER],
            _ if binding.has_counter || binding.globally_coherent || binding.rasterizer_ordered => {
                &[ResourceClass::UAV]
            }
            ResourceKind::RT_ACCELERATION_STRUCTURE => &[ResourceClass::SRV],
            _ => &[ResourceClass::SRV, ResourceClass::UAV],
        };
        if !classes.contains(&class) {
            let letters: Vec<_> = classes.iter().filter_map(|class| class.register_name()).collect();
            return refuse(&format!("needs a `{}` register", letters.join("` or `")));
        }
        if binding.count == Some(0) {
            return refuse("is an array without elements");
        }
        let mut bound = Self { binding, content, is_array, origin: Origin::Heap };
        let texel = bound.texel().filter(|texel| texel.vector_count() == 1);
        match (bound.binding.kind, &bound.content) {
            (_, None) => {}
            (ResourceKind::STRUCTURED_BUFFER, Some(element)) => bound.binding.stride = Some(element.structured_size()),
            (ResourceKind::CBUFFER, Some(ty)) => match ty.as_struct().filter(|_| ty.dimensions.is_empty()) {
                Some(structure) => bound.binding.size = Some(structure.size()),
                None => return refuse("must hold a struct"),
            },
            (kind, _) => match texel.filter(|_| kind.is_typed()) {
                Some(texel) => bound.binding.component_type = Some(stored(texel.scalar).0),
                None => return refuse("must be a texture or typed buffer of scalars or vectors"),
            },
        }
        Ok(bound)
    }

    fn texel(&self) -> Option<Numeric> {
        match self.content.as_ref().filter(|ty| ty.dimensions.is_empty())?.element {
            Element::Numeric(numeric) => Some(numeric),
            Element::Struct(_) => None,
        }
    }

    /// What annotates its handles.
    pub fn properties(&self) -> ResourceProperties {
        let binding = &self.binding;
        let traits = [
            (binding.class == ResourceClass::UAV, ResourceTraits::WRITABLE),
            (binding.rasterizer_ordered, ResourceTraits::RASTERIZER_ORDERED),
            (binding.globally_coherent, ResourceTraits::GLOBALLY_COHERENT),
            (binding.reorder_coherent, ResourceTraits::REORDER_COHERENT),
            (
                binding.has_counter || binding.sampler == Some(SamplerKind::COMPARISON),
                ResourceTraits::COUNTS_OR_COMPARES,
            ),
        ];
        let traits = traits.iter().filter(|(holds, _)| *holds).fold(ResourceTraits::empty(), |all, &(_, it)| all | it);
        let format = binding.component_type.zip(self.texel()).filter(|_| binding.kind.is_typed());
        let format = format.map(|(ty, texel)| ty.0 | texel.vector_length() << 8 | binding.samples.unwrap_or(0) << 16);
        let detail = format.or(binding.stride).or(binding.size).or(binding.feedback.map(|feedback| feedback.0));
        ResourceProperties::new(binding.kind, traits, detail.unwrap_or(0))
    }

    /// Adds its record to a module.
    pub fn write(&self, writer: &mut Writer<'_>, id: u32, symbol: Value) -> Link {
        let binding @ &Binding { kind, space, register, .. } = &self.binding;
        let format = binding.component_type.map(|component_type| ViewTag::ComponentType { component_type });
        let tags = writer.tags(format.into_iter().chain(binding.stride.map(|bytes| ViewTag::Stride { bytes })));
        let (name, count) = (binding.name.as_str().into(), binding.count.unwrap_or(u32::MAX));
        macro_rules! record {
            ($record:ident { $($own:tt)* }) => {
                writer.record(&model!($record { id, symbol, name, space, register, count, $($own)* }))
            };
        }
        match binding.class {
            ResourceClass::CBV => record!(Cbv { size: binding.size.unwrap_or(0) }),
            ResourceClass::SAMPLER => record!(Sampler { kind: binding.sampler.unwrap_or_default().0 }),
            ResourceClass::SRV => record!(Srv { kind, tags }),
            _ => record!(Uav {
                kind,
                globally_coherent: binding.globally_coherent,
                has_counter: binding.has_counter,
                rasterizer_ordered: binding.rasterizer_ordered,
                tags,
            }),
        }
    }
}
