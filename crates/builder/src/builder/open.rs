//! Adding to a compiled shader: what it declares, and where its code is.

use dxschema_dxil::operation::{Call, Operation};
use dxschema_dxil::{InstructionId, Module};
use dxschema_layout::varyings::Semantic;
use dxschema_reflect::metadata::{Metadata, Resource};
use dxschema_reflect::reflect::{Binding, Reflection, scalar};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceKind;
use dxschema_runtime::semantics::SignatureKind;
use dxschema_runtime::{Error, Result};
use dxschema_shader::Shader;
use dxschema_shader::buffer::{self, Element, Member, Numeric, Struct};
use dxschema_shader::edit::Register;

use super::Builder;
use super::declare::position;
use crate::place::{Place, Root, unknown};
use crate::resource::{Bound, Origin};

impl Builder {
    /// Starts from a compiled DXIL shader that is no library. The cursor is before its first instruction.
    ///
    /// Its instructions keep the ids that they have in [`Shader::module`].
    pub fn open(shader: &Shader) -> Result<Self> {
        let (module, reflection) = (shader.module()?, shader.reflect()?);
        let mut metadata = Metadata::read(module)?;
        let entry = metadata.entries.pop().filter(|_| metadata.kind != ShaderKind::LIBRARY);
        let Some((main, entry)) = entry.and_then(|entry| Some((entry.function?, entry))) else {
            return Err(Error::unsupported("the builder opens a shader with one entry point, not a library"));
        };
        let per_patch = entry.patch_constant_function.filter(|&function| function != main);
        let mut builder = Self::around(module.clone(), metadata.kind, metadata.shader_model, main, per_patch);
        builder.original = Some(shader.clone());
        for (signature, elements) in builder.signatures.iter_mut().zip(entry.signatures) {
            signature.old = elements;
        }
        for resource in &metadata.resources {
            builder.resource_counts[resource.binding.class.0 as usize] += 1;
            builder.old_resources.push(Place::new(Root::Resource(bound(module, resource, &reflection))));
        }
        Ok(builder)
    }

    /// A resource of the shader, by its name or its register.
    pub fn find_resource(&self, name_or_register: &str) -> Result<Place> {
        let all = self.old_resources.iter().chain(self.new_resources.iter().map(|(place, _)| place));
        let all = all.filter_map(|place| Some((place, &place.resource()?.binding)));
        let register = name_or_register.parse::<Register>().ok();
        let is_at = |at: Register, it: &Binding| (at.class, at.space, at.number) == (it.class, it.space, it.register);
        let found = all.clone().find(|(_, it)| it.name == name_or_register || register.is_some_and(|at| is_at(at, it)));
        found
            .map(|(place, _)| place.clone())
            .ok_or_else(|| unknown("the shader has no resource", name_or_register, all.map(|(_, it)| it.name.as_str())))
    }

    /// An input of the shader that was opened, by its semantic.
    pub fn find_input(&self, semantic: &str) -> Result<Place> {
        self.find_element(SignatureKind::INPUT, semantic)
    }

    /// An output of the shader that was opened, by its semantic.
    pub fn find_output(&self, semantic: &str) -> Result<Place> {
        self.find_element(SignatureKind::OUTPUT, semantic)
    }

    /// The instructions of the entry point, in order, to put the [`Cursor`](crate::Cursor) at.
    pub fn instructions(&self) -> Vec<InstructionId> {
        self.code.instructions().collect()
    }

    /// Those that call this operation.
    pub fn calls(&self, operation: Operation) -> Vec<InstructionId> {
        let is_call =
            |&id: &InstructionId| Call::of(&self.module, &self.module[id]).is_some_and(|it| it.operation == operation);
        self.code.instructions().filter(is_call).collect()
    }

    fn find_element(&self, signature: SignatureKind, semantic: &str) -> Result<Place> {
        let wanted = Semantic::parse(semantic);
        let found = self.signatures[position(signature)].old.iter().find(|element| {
            wanted.is_some_and(|it| {
                element.name.0.eq_ignore_ascii_case(it.name.as_bytes()) && element.indices.first() == Some(&it.index)
            })
        });
        let place = found.and_then(|element| {
            let mut ty = vector(element.component_type, element.columns)?;
            ty.dimensions.extend((element.rows > 1).then_some(element.rows));
            Some(Place::new(Root::Element { signature, element: element.clone(), ty }))
        });
        place.ok_or_else(|| Error::invalid(format_args!("no element of that signature starts at `{semantic}`")))
    }
}

fn vector(component: ComponentType, length: u8) -> Option<buffer::Type> {
    let scalar = scalar(component).filter(|_| (1..=4).contains(&length))?.native();
    let numeric = if length == 1 { Numeric::scalar(scalar) } else { Numeric::vector(scalar, length) };
    Some(buffer::Type::new(Element::Numeric(numeric), Vec::new()))
}

/// The module has a resource's id and shape, and reflection its name and members.
fn bound(module: &Module, resource: &Resource, reflection: &Reflection) -> Bound {
    let mut binding = resource.binding.clone();
    let place = (binding.class, binding.space, binding.register);
    let reflected = reflection.bindings.iter().find(|it| (it.class, it.space, it.register) == place);
    let structure = |it: &buffer::Buffer| match (it.wrapped_struct(), &it.members[..]) {
        (_, []) => None,
        (Some(_), [only]) => Some(only.ty.clone()),
        (_, [Member { name, ty, .. }]) if name == buffer::LONE_ELEMENT => Some(ty.clone()),
        _ => Some(buffer::Type::new(
            Element::Struct(Struct::new(&it.name, it.size, it.members.clone()).into()),
            Vec::new(),
        )),
    };
    let content = match binding.kind {
        ResourceKind::CBUFFER => reflected.and_then(|it| structure(reflection.buffers.get(it.buffer?)?)),
        ResourceKind::STRUCTURED_BUFFER => reflected.and_then(|it| structure(it.element.as_ref()?)),
        kind if kind.is_typed() => {
            let length = resource.ty.and_then(|ty| module[module[ty].member(0)?].length()).unwrap_or(1);
            binding.component_type.and_then(|component| vector(component, length.try_into().ok()?))
        }
        _ => None,
    };
    binding.name = reflected.map_or(binding.name, |it| it.name.clone());
    let is_array = resource.pointee != resource.ty || binding.count != Some(1);
    Bound { binding, content, is_array, origin: Origin::Record(resource.id) }
}
