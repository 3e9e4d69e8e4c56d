//! What a file declares.

use std::collections::HashMap;
use std::sync::Arc;

use dxschema_layout::cbuffer::{Packing, Rules};
use dxschema_runtime::resources::ResourceClass;

use crate::buffer::Buffer;
use crate::layout::Layouts;
use crate::scopes::Scopes;
use crate::syntax::{BufferDeclaration, ResourceDeclaration};
use crate::{Element, Error, Result, Span, Struct, Type, builtin};

/// What a file declares.
#[derive(Debug)]
pub struct Declarations {
    pub(crate) rules: Rules,
    pub(crate) scopes: Scopes,
    pub(crate) struct_names: Vec<String>,
    pub(crate) buffers: Result<Vec<BufferDeclaration>>,
    pub(crate) resources: Vec<Result<ResourceDeclaration>>,
    pub(crate) thread_groups: Vec<Result<ThreadGroup>>,
    /// The types that the options name.
    pub(crate) asked: HashMap<String, Result<Type>>,
    pub(crate) includes: Vec<Span>,
}

/// A buffer, texture or sampler, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// Its name, without any namespace.
    pub name: String,
    /// The kind of register that it takes.
    pub class: ResourceClass,
    /// Its first register. Where the source states none, the compiler chooses by what the code uses.
    pub register: Option<u32>,
    /// Its register space.
    pub space: u32,
    /// How many registers it takes, or `None` if it is unbounded.
    pub count: Option<u32>,
    /// The element of a structured buffer.
    pub element: Option<Buffer>,
}

/// A `[numthreads]` attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThreadGroup {
    /// The function that has it.
    pub entry_point: String,
    /// The threads in each direction.
    pub size: [u32; 3],
}

impl Declarations {
    /// The struct with this name, which may be a `typedef`, qualified as in `Scene::Vertex`, or an instance that the
    /// file uses, as in `Ring<float2, 3>`. It is `None` if no type has the name, and an error if the type is no struct
    /// or could not be resolved.
    pub fn structure(&self, name: &str) -> Option<Result<Arc<Struct>>> {
        let (span, ty) = self.scopes.find_type(name)?;
        Some(ty.clone().and_then(|ty| match ty.element {
            Element::Struct(structure) if ty.dimensions.is_empty() => Ok(structure),
            _ => Err(Error::new(span, format!("`{name}` is not a struct"))),
        }))
    }

    /// The qualified name of each struct, in order.
    pub fn struct_names(&self) -> impl Iterator<Item = &str> {
        self.struct_names.iter().map(String::as_str)
    }

    /// Lays out `$Globals`, if there are loose constants, and then each `cbuffer`, `tbuffer`, `ConstantBuffer<T>` and
    /// `TextureBuffer<T>` in order. Textures and other objects are left out.
    pub fn constant_buffers(&self) -> Result<Vec<Buffer>> {
        Layouts::new(self.rules, Packing::Constant).constant_buffers(self.buffers.as_ref().map_err(Error::clone)?)
    }

    /// What deserves a warning in the [`constant_buffers`](Self::constant_buffers): members that overlap, structured
    /// buffers that take room, and members under a condition on a macro that nothing mentions.
    pub fn warnings(&self) -> Vec<Error> {
        let mut layouts = Layouts::new(self.rules, Packing::Constant);
        let is_laid_out = self.buffers.as_ref().is_ok_and(|buffers| layouts.constant_buffers(buffers).is_ok());
        if is_laid_out { layouts.warnings } else { Vec::new() }
    }

    /// Lays out the element of a structured buffer. `name` is that of a type, as for [`structure`](Self::structure),
    /// of a structured buffer, of one of [`Options::types`](crate::Options::types), or of a struct that only one
    /// namespace has. It is `None` if nothing has the name.
    pub fn element(&self, name: &str) -> Option<Result<Buffer>> {
        let declared = |name: &str| self.scopes.find_type(name).map(|(span, ty)| (span, ty.clone()));
        let mut buffers = self.resources.iter().flatten().filter(|resource| resource.name == name);
        let mut inner = self.struct_names().filter(|own| own.strip_suffix(name).is_some_and(|it| it.ends_with("::")));
        let (span, ty) = declared(name)
            .or_else(|| buffers.find_map(|buffer| Some((buffer.span, buffer.content.as_deref()?.clone()))))
            .or_else(|| Some((Span::default(), self.asked.get(name)?.clone())))
            .or_else(|| declared(inner.next().filter(|_| inner.next().is_none())?))
            .or_else(|| Some((Span::default(), builtin::find(name, Span::default(), self.rules)?)))?;
        Some(ty.and_then(|ty| Layouts::new(self.rules, Packing::Structured).element(&ty, span)))
    }

    /// Each buffer, texture and sampler in order, except `$Globals` and those inside structs.
    pub fn resources(&self) -> Result<Vec<Resource>> {
        let mut layouts = Layouts::new(self.rules, Packing::Structured);
        let resources = self.resources.iter().map(|resource| {
            let ResourceDeclaration { name, span, class, register, space, count, content } = resource.clone()?;
            let element = content.map(|content| layouts.element(&Result::clone(&content)?, span)).transpose()?;
            Ok(Resource { name, class, register, space, count, element })
        });
        resources.collect()
    }

    /// Each `[numthreads]` attribute in order, or why its sizes cannot be evaluated.
    pub fn thread_groups(&self) -> &[Result<ThreadGroup>] {
        &self.thread_groups
    }

    /// Each `#include` that was not read.
    pub fn includes(&self) -> &[Span] {
        &self.includes
    }
}
