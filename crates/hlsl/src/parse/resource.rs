//! Gives resources the registers that their declarations state.

use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use super::annotations::Annotations;
use super::{Parser, constants_view};
use crate::layout::GLOBALS;
use crate::syntax::{BufferDeclaration, ResourceDeclaration};
use crate::{Element, Error, Result, Span, Struct, Type};

/// Each element of an array in a struct is a resource of its own, so a few lines can declare any number.
const MAX_RESOURCES: usize = 1 << 16;

fn letter_of(class: ResourceClass) -> Option<char> {
    class.register_name()?.chars().next()
}

impl ResourceDeclaration {
    /// A single resource without a register.
    pub(super) fn new(name: &str, span: Span, (class, kind): (ResourceClass, ResourceKind)) -> Self {
        Self { name: name.to_owned(), span, class, kind, register: None, space: None, count: Some(1), content: None }
    }

    /// The same at the last register that `annotations` state.
    pub(super) fn at(mut self, annotations: &Annotations) -> Result<Self> {
        let wanted = letter_of(self.class);
        // In Direct3D 9 a texture and its sampler were one, and DXC takes either letter for both.
        let takes_both =
            self.class == ResourceClass::SAMPLER || self.class == ResourceClass::SRV && self.kind.is_texture();
        for register in &annotations.registers {
            match register.letter() {
                None => self.space = register.space,
                letter if letter == wanted || takes_both && matches!(letter, Some('t' | 's')) => {
                    (self.register, self.space) = (register.slot.map(|(_, number)| number), register.space.or(Some(0)));
                }
                Some(_) => {
                    let message = format!("`{}` needs a `{}` register", self.name, wanted.unwrap_or_default());
                    return Err(Error::new(register.span, message));
                }
            }
        }
        Ok(self)
    }
}

/// Lists the resources inside one variable.
struct Inside<'p> {
    resources: &'p mut Vec<Result<ResourceDeclaration>>,
    /// For each letter that the variable states, the next register.
    next: Vec<(char, u32)>,
    span: Span,
}

impl Inside<'_> {
    fn value(&mut self, path: &str, ty: &Type, dimensions: &[u32]) -> Result<()> {
        if let [length, inner @ ..] = dimensions {
            return (0..*length).try_for_each(|at| self.value(&format!("{path}.{at}"), ty, inner));
        }
        match (&ty.element, ty.resource) {
            (Element::Struct(structure), _) => self.members(path, structure),
            _ if self.resources.len() >= MAX_RESOURCES => {
                Err(Error::limit(self.span, format!("structs hold more than the limit of {MAX_RESOURCES} resources")))
            }
            (_, Some(view)) => {
                let mut resource =
                    ResourceDeclaration { space: Some(0), ..ResourceDeclaration::new(path, self.span, view) };
                if let Some((_, next)) = self.next.iter_mut().rfind(|(letter, _)| Some(*letter) == letter_of(view.0)) {
                    (resource.register, *next) = (Some(*next), next.saturating_add(1));
                }
                self.resources.push(Ok(ResourceDeclaration { content: ty.content.clone(), ..resource }));
                Ok(())
            }
            (_, None) => Ok(()),
        }
    }

    fn members(&mut self, path: &str, structure: &Struct) -> Result<()> {
        for base in structure.bases.iter().filter(|base| base.structure.has_resources) {
            self.members(&format!("{path}.{}", base.structure.short_name()), &base.structure)?;
        }
        let mut fields = structure.fields.iter().filter(|field| field.ty.has_resources());
        fields.try_for_each(|field| self.value(&format!("{path}.{}", field.name), &field.ty, &field.ty.dimensions))
    }
}

impl Parser<'_> {
    /// Records the resources in a variable that is a struct. They take the registers from the stated ones on, in order,
    /// and are always in space 0.
    pub(super) fn resources_inside(&mut self, name: &str, span: Span, ty: &Type, annotations: &Annotations) {
        if matches!(&ty.element, Element::Struct(inner) if inner.has_resources) {
            let next = annotations.registers.iter().filter_map(|register| register.slot).collect();
            let listed = Inside { resources: &mut self.resources, next, span }.value(name, ty, &ty.dimensions);
            self.resources.extend(listed.err().map(Err));
        }
    }

    /// Whether the file is compiled as a library, whose resources get no registers of the compiler's choice.
    pub(super) fn is_library(&self) -> bool {
        self.options.target.is_some_and(|target| target.stage == ShaderKind::LIBRARY)
    }

    /// Gives a space to each resource that states none.
    pub(super) fn assign_spaces(&mut self) {
        let space = self.options.auto_binding_space.or((!self.is_library()).then_some(0));
        self.resources.iter_mut().flatten().for_each(|resource| resource.space = resource.space.or(space));
    }

    /// Lists `$Globals` first. DXC gives it the first free register of space 0, so that is known only if no buffer
    /// claims `b0`.
    pub(super) fn bind_globals(&mut self, globals: &Result<BufferDeclaration>) {
        if globals.as_ref().is_ok_and(|globals| globals.fields.iter().any(|field| field.ty.has_data())) {
            let may_be_library = self.has_exports && self.options.target.is_none();
            let is_assigned = self.options.auto_binding_space.is_some() || !(may_be_library || self.is_library());
            let claims = |own: &ResourceDeclaration| {
                (own.class, own.register, own.space) == (ResourceClass::CBV, Some(0), Some(0))
            };
            let register = (is_assigned && !self.resources.iter().flatten().any(claims)).then_some(0);
            let resource = ResourceDeclaration::new(GLOBALS, Span::default(), constants_view(false));
            self.resources.insert(0, Ok(ResourceDeclaration { register, space: Some(0), ..resource }));
        }
    }
}
