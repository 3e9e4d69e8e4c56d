//! Declares inputs, outputs, resources and memory.

use std::fmt::Display;

use dxschema_dxil::operation::Operation;
use dxschema_dxil::{CastOperator, Constant, Instruction, TypeId, Value};
use dxschema_layout::varyings::Options;
use dxschema_reflect::analysed::GROUP_SHARED;
use dxschema_reflect::model;
use dxschema_reflect::reflect::Binding;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::semantics::{SignatureKind, SignaturePoint};
use dxschema_runtime::stages::{NodeLaunchType, StreamMask};
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer::{self, Packing};
use dxschema_shader::edit::Register;

use super::Builder;
use super::start::is_in_library;
use crate::place::{Place, Root};
use crate::resource::{Bound, Origin, Resource};
use crate::signature::Semantic;
use crate::types::{Field, Placer, Type, add_addressable, unique};

impl Builder {
    /// Declares an input, and gives it a register as DXC would. Declare a stage's inputs in the order of the outputs of
    /// the stage before, so that they get the same registers.
    pub fn input(&mut self, semantic: impl Into<Semantic>, ty: Type) -> Result<Place> {
        self.add_element(SignatureKind::INPUT, semantic.into(), &ty)
    }

    /// Declares an output for each vertex, control point or pixel.
    pub fn output(&mut self, semantic: impl Into<Semantic>, ty: Type) -> Result<Place> {
        self.add_element(SignatureKind::OUTPUT, semantic.into(), &ty)
    }

    /// Declares what a hull shader writes and a domain shader reads for each patch, or a mesh shader writes for each
    /// primitive.
    pub fn patch_or_primitive(&mut self, semantic: impl Into<Semantic>, ty: Type) -> Result<Place> {
        self.add_element(SignatureKind::PATCH_CONSTANT_OR_PRIMITIVE, semantic.into(), &ty)
    }

    /// Declares a resource at a register such as `"t3"` or `"u0,space1"`. One that no code uses is left out.
    pub fn resource(&mut self, name: &str, register: impl Display, resource: Resource) -> Result<Place> {
        let register = parse(register)?;
        self.add_resource(resource.bind(name, register.class, self.native_16bit)?, register)
    }

    /// Declares a `cbuffer` at a register such as `"b0"`, and lays out its members as DXC would.
    pub fn constant_buffer(
        &mut self,
        name: &str,
        register: impl Display,
        fields: impl IntoIterator<Item = impl Into<Field>>,
    ) -> Result<Place> {
        let (register, fields) = (parse(register)?, Vec::from_iter(fields.into_iter().map(Into::into)));
        let content = Placer::new(Packing::Constant, self.native_16bit).place_buffer(name, &fields)?;
        let binding = model!(Binding { kind: ResourceKind::CBUFFER, count: Some(1) });
        self.add_resource(Bound::new(name, register.class, binding, Some(content), false)?, register)
    }

    /// The descriptor heap as an array of such resources, from shader model 6.6.
    pub fn heap(&mut self, class: ResourceClass, resource: Resource) -> Result<Place> {
        let bound = resource.array(None).bind("heap", class, self.native_16bit)?;
        Ok(Place::new(Root::Resource(bound)))
    }

    /// Declares memory that the threads of a group share.
    pub fn group_shared(&mut self, name: &str, ty: Type) -> Result<Place> {
        if !self.stage.has_thread_group() {
            return Err(Error::invalid(format_args!("the stage {} has no group to share `{name}`", self.stage)));
        }
        if self.node.launch == NodeLaunchType::THREAD {
            return Err(Error::invalid(format_args!(
                "a node that is launched by thread has no group to share `{name}`"
            )));
        }
        let ty = Placer::new(Packing::Structured, self.native_16bit).place(&ty)?;
        Ok(self.add_group_shared(name, ty))
    }

    /// Declares memory of the thread's own, for an array or a ray's payload. For a scalar, take a
    /// [`variable`](Self::variable).
    pub fn local(&mut self, name: &str, ty: Type) -> Result<Place> {
        let ty = Placer::new(Packing::Structured, self.native_16bit).place(&ty)?;
        let (held, count) = (add_addressable(&mut self.module, &ty), self.module.add_integer(TypeId::I32, 1));
        let pointer =
            self.add_to_prologue(Instruction::Allocate { ty: held, count, for_arguments: false, alignment: 0 })?.into();
        Ok(Place::new(Root::Memory {
            name: name.into(),
            pointer,
            ty,
            is_writable: true,
            function: Some(self.function),
        }))
    }

    /// The payload that its [`Stage`](crate::Stage) gave the shader.
    pub fn payload(&self) -> Result<Place> {
        self.records.first().cloned().ok_or_else(|| Error::invalid("the shader was started without a payload"))
    }

    /// The attributes of a hit shader's hit.
    pub fn attributes(&self) -> Result<Place> {
        self.records.get(1).cloned().ok_or_else(|| Error::invalid("only a hit shader has attributes"))
    }

    pub(super) fn add_group_shared(&mut self, name: &str, ty: buffer::Type) -> Place {
        let held = add_addressable(&mut self.module, &ty);
        let global = self.module.add_global(self.unique_symbol(name), held, GROUP_SHARED);
        Place::new(Root::Memory { name: name.into(), pointer: global.into(), ty, is_writable: true, function: None })
    }

    fn unique_symbol(&self, name: &str) -> String {
        let module = &self.module;
        unique(name, module.global_count(), |name| {
            name.is_empty() || module.global(name).is_some() || module.function(name).is_some()
        })
    }

    fn add_element(&mut self, signature: SignatureKind, semantic: Semantic, ty: &Type) -> Result<Place> {
        let point = SignaturePoint::of(self.stage, signature)
            .ok_or_else(|| Error::invalid(format_args!("the stage {} has no such signature", self.stage)))?;
        let streams = if point == SignaturePoint::GS_OUT { StreamMask::values().len() as u32 } else { 1 };
        if semantic.stream() >= streams {
            return Err(Error::invalid(format_args!("{point} has no stream {}", semantic.stream())));
        }
        let ty = Placer::new(Packing::Constant, self.native_16bit).place(ty)?;
        let mut options = Options::new(point);
        (options.shader_model, options.native_16bit) = (self.model, self.native_16bit);
        let element = self.signatures[position(signature)].add(semantic, &ty, options)?.clone();
        Ok(Place::new(Root::Element { signature, element, ty }))
    }

    fn add_resource(&mut self, mut bound: Bound, register: Register) -> Result<Place> {
        (bound.binding.space, bound.binding.register) = (register.space, register.number);
        let mut ty = self.annotations.add_resource(&mut self.module, &bound);
        let length = bound.is_array.then(|| bound.binding.count.unwrap_or(0).into());
        let array_of = |module: &mut dxschema_dxil::Module, element| match length {
            Some(length) => module.add_type(dxschema_dxil::Type::Array { length, element }),
            None => element,
        };
        ty = array_of(&mut self.module, ty);
        let (pointer, count) = (self.module.pointer_type(ty, 0), &mut self.resource_counts[register.class.0 as usize]);
        bound.origin = Origin::Record(std::mem::replace(count, *count + 1));
        let mut symbol = self.module.add_constant(pointer, Constant::Undef);
        if is_in_library(self.stage) {
            // From shader model 6.6 the variable holds handles, and the record casts it to the resource's type.
            let handle = self.annotates_handles().then(|| self.handle_type()).transpose()?;
            let held = handle.map_or(ty, |handle| array_of(&mut self.module, handle));
            let global = self.module.add_global(self.unique_symbol(&bound.binding.name), held, 0);
            (self.module[global].is_constant, bound.origin) = (true, Origin::Global(global));
            let cast = Instruction::Cast { value: global.into(), to: pointer, operator: CastOperator::BITCAST };
            let cast = Constant::Expression { instruction: cast.into() };
            symbol = if held == ty { Value::from(global) } else { self.module.add_constant(pointer, cast) };
        }
        let place = Place::new(Root::Resource(bound));
        self.new_resources.push((place.clone(), symbol));
        Ok(place)
    }

    fn handle_type(&mut self) -> Result<TypeId> {
        let annotate = Operation::ANNOTATE_HANDLE.declare(&mut self.module, &[]).map_err(Error::invalid)?;
        Ok(self.module.signature(annotate).0)
    }
}

/// The place of a signature among the three.
pub(super) fn position(signature: SignatureKind) -> usize {
    signature.0 as usize - 1
}

fn parse(register: impl Display) -> Result<Register> {
    register.to_string().parse().map_err(Error::invalid)
}
