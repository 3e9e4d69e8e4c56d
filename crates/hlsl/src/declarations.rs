//! What a file declares.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use dxschema_layout::buffer::Buffer;
use dxschema_layout::cbuffer::{Numeric, Packing, Rules, Scalar};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use crate::layout::Layouts;
use crate::scopes::Scopes;
use crate::syntax::{BufferDeclaration, ResourceDeclaration};
use crate::{Element, Error, MAX_WARNINGS, Result, RootSignatureText, Span, Struct, Type, builtin};

/// What a file declares.
#[derive(Debug)]
pub struct Declarations {
    pub(crate) rules: Rules,
    pub(crate) scopes: Scopes,
    pub(crate) struct_names: Vec<String>,
    pub(crate) buffers: Result<Vec<BufferDeclaration>>,
    pub(crate) resources: Vec<Result<ResourceDeclaration>>,
    pub(crate) thread_groups: Vec<ThreadGroup>,
    /// The types that shaders pass to each other, each with a place that does so.
    pub(crate) records: Vec<(Span, Result<Type>)>,
    pub(crate) constants: Vec<Constant>,
    pub(crate) unknown_constants: BTreeSet<String>,
    pub(crate) enumerations: Vec<Enumeration>,
    pub(crate) root_signatures: Result<Vec<RootSignatureText>>,
    /// The types that the options name.
    pub(crate) asked: HashMap<String, Result<Type>>,
}

/// A buffer, texture or sampler, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// Its name, without any namespace. Inside a struct it is a path, as in DXC: `layers.1.albedo`.
    pub name: String,
    /// The kind of register that it takes.
    pub class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// Its first register. Where the source states none, the compiler chooses by what the code uses.
    pub register: Option<u32>,
    /// Its register space, unless only linking gives it one.
    pub space: Option<u32>,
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
    /// The threads in each direction, or why they cannot be evaluated.
    pub size: Result<[u32; 3]>,
}

/// A `static const` scalar, vector or array of them, or an enumerator of an enum without a name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constant {
    /// Its name, after those of the namespaces and structs around it.
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: Numeric,
    /// The lengths of an array, outermost first.
    pub dimensions: Vec<u32>,
    /// Its components, element by element.
    pub values: Vec<Value>,
}

/// A component of a [`Constant`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// An integer, or a `bool` as 0 or 1.
    Integer(i128),
    /// A finite `float` or `double`.
    Float(f64),
}

/// An enum with a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Enumeration {
    /// Its name, after those of the namespaces and structs around it.
    pub name: String,
    /// The type that stores it.
    pub scalar: Scalar,
    /// Whether it is an `enum class`.
    pub is_scoped: bool,
    /// The name and value of each enumerator that can be evaluated.
    pub enumerators: Vec<(String, i128)>,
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
    /// buffers that take room, and members under a condition on a macro that nothing mentions. Only the first few
    /// are given, and none twice.
    pub fn warnings(&self) -> Vec<Error> {
        let mut layouts = Layouts::new(self.rules, Packing::Constant);
        let is_laid_out = self.buffers.as_ref().is_ok_and(|buffers| layouts.constant_buffers(buffers).is_ok());
        let mut seen = HashSet::new();
        layouts.warnings.retain(|warning| is_laid_out && seen.len() < MAX_WARNINGS && seen.insert(warning.to_string()));
        layouts.warnings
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

    /// Every struct that a structured buffer can hold, laid out as its element.
    pub fn elements(&self) -> Vec<Buffer> {
        let mut layouts = Layouts::new(self.rules, Packing::Structured);
        let types = self.struct_names().filter_map(|name| self.scopes.find_type(name));
        types.filter_map(|(span, ty)| layouts.element(ty.as_ref().ok()?, span).ok()).collect()
    }

    /// The ray payloads, hit attributes, mesh payloads and node records, which are laid out like elements.
    pub fn records(&self) -> Result<Vec<Buffer>> {
        let (mut layouts, mut seen) = (Layouts::new(self.rules, Packing::Structured), HashSet::new());
        let mut is_new = |ty: &Type| ty.inner_struct().is_some_and(|own| seen.insert(Arc::as_ptr(own)));
        let distinct = self.records.iter().filter(|(_, ty)| ty.as_ref().map_or(true, &mut is_new));
        distinct.map(|(span, ty)| layouts.element(ty.as_ref().map_err(Error::clone)?, *span)).collect()
    }

    /// Each buffer, texture and sampler in order, after `$Globals` if there are loose constants.
    pub fn resources(&self) -> Result<Vec<Resource>> {
        let mut layouts = Layouts::new(self.rules, Packing::Structured);
        let resources = self.resources.iter().map(|resource| {
            let ResourceDeclaration { name, span, class, kind, register, space, count, content } = resource.clone()?;
            let element = content.map(|content| layouts.element(&Result::clone(&content)?, span)).transpose()?;
            Ok(Resource { name, class, kind, register, space, count, element })
        });
        resources.collect()
    }

    /// Each `[numthreads]` attribute in order, or only that of [`Options::entry_point`](crate::Options::entry_point).
    pub fn thread_groups(&self) -> &[ThreadGroup] {
        &self.thread_groups
    }

    /// The `static const` scalars, vectors and arrays of them whose values can be evaluated.
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    /// The names of all other `static const` values, and of the enumerators that cannot be evaluated.
    pub fn unknown_constants(&self) -> impl Iterator<Item = &str> {
        self.unknown_constants.iter().map(String::as_str)
    }

    /// The enums.
    pub fn enumerations(&self) -> &[Enumeration] {
        &self.enumerations
    }

    /// The root signatures that DXC compiles with the file: that of `-rootsig-define`, or else those of attributes and
    /// subobjects. If the options name one of its functions as the entry point, only that one's counts.
    pub fn root_signatures(&self) -> Result<&[RootSignatureText]> {
        self.root_signatures.as_deref().map_err(Error::clone)
    }
}
