//! The header's definitions of constant and structured buffers, in the manner of HLSL.

use dxschema_dxil::dx::Reader;
use dxschema_dxil::dx::tags::MatrixOrder;
use dxschema_dxil::{DataLayout, MAX_LISTING, Module, Type, TypeId};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::shader_flags::ModuleFlags;

use super::Error;
use super::comments::{Comments, comment, shown, spaces};
use crate::generated::listing::ComponentWord;
use crate::metadata::annotations::{Annotations, FieldAnnotation, StructAnnotation};
use crate::metadata::{Metadata, Resource};

const MATRIX_PREFIX: &[u8] = b"class.matrix.";
const NOT_ANNOTATED: &str = "(type annotation not present)";

impl Comments {
    pub(super) fn buffers(&mut self, module: &Module, metadata: &Metadata) -> Result<(), Error> {
        self.heading(format_args!("Buffer Definitions:"));
        let reader = Reader::new(module);
        let mut definitions = Definitions {
            out: self,
            module,
            annotations: Annotations::read(&reader)?,
            layout: DataLayout::new(module),
            is_native: metadata.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE),
        };
        metadata.resources.iter().try_for_each(|resource| definitions.buffer(resource))
    }
}

struct Definitions<'a> {
    out: &'a mut Comments,
    module: &'a Module,
    annotations: Annotations<'a>,
    layout: DataLayout<'a>,
    is_native: bool,
}

/// Where a member is, in its buffer and on the page.
#[derive(Clone, Copy)]
struct At {
    offset: u32,
    /// Shown after the offset, unless it is 0.
    size: u32,
    depth: usize,
    /// Whether members lie as in memory, and not where their annotations put them in a constant buffer.
    is_packed: bool,
}

impl At {
    fn top(size: u32, is_packed: bool) -> Self {
        Self { offset: 0, size, depth: 0, is_packed }
    }

    fn indent(self) -> usize {
        3 + 4 * self.depth
    }
}

impl<'a> Definitions<'a> {
    fn buffer(&mut self, Resource { binding, ty, .. }: &Resource) -> Result<(), Error> {
        let title = match (binding.class, binding.kind) {
            (ResourceClass::CBV, _) => "cbuffer",
            (ResourceClass::SRV, ResourceKind::TBUFFER) => "tbuffer",
            (_, ResourceKind::STRUCTURED_BUFFER) => "Resource bind info for",
            _ => return Ok(()),
        };
        let ty = ty.unwrap_or(TypeId::VOID);
        comment!(self.out, " {title} {}", shown(&binding.name));
        comment!(self.out, " {{");
        comment!(self.out);
        if binding.kind == ResourceKind::STRUCTURED_BUFFER {
            self.element(ty)?;
        } else if let Some(annotation) = self.annotation(ty)? {
            self.structure(ty, &binding.name, At::top(binding.size.unwrap_or(annotation.size), false))?;
        } else {
            let size = binding.size.map(|size| format!("[{size} x i8] ")).unwrap_or_default();
            comment!(self.out, "   {size}{NOT_ANNOTATED}");
            comment!(self.out);
        }
        comment!(self.out, " }}");
        comment!(self.out);
        Ok(())
    }

    /// The element of a structured buffer, which is the first member of its type.
    fn element(&mut self, buffer: TypeId) -> Result<(), Error> {
        let element = self.module[buffer].member(0).unwrap_or(TypeId::VOID);
        let described = if self.is_struct(element) { element } else { buffer };
        let size = self.layout.size_of(described);
        match self.annotation(described)? {
            None => comment!(self.out, "   [{size} x i8] {NOT_ANNOTATED}"),
            Some(_) if described == element => self.structure(element, "$Element", At::top(size as u32, true))?,
            Some(annotation) => {
                let field = annotation.field(0)?.unwrap_or_default();
                self.member(
                    element,
                    &FieldAnnotation { name: "$Element".to_owned(), ..field },
                    At::top(size as u32, false),
                )?;
            }
        }
        if described == buffer {
            comment!(self.out);
        }
        Ok(())
    }

    fn structure(&mut self, ty: TypeId, name: &str, at: At) -> Result<(), Error> {
        // Types that hold each other twice double the text with each level.
        if self.out.0.len() > MAX_LISTING / 4 {
            return Err(Error::limit("the definitions of the buffers are too long"));
        }
        let (module, indent) = (self.module, spaces(at.indent()));
        comment!(self.out, "{indent}struct {}", shown(module.text(module[ty].name().unwrap_or_default()).0));
        comment!(self.out, "{indent}{{");
        comment!(self.out);
        if let Some(annotation) = self.annotation(ty)? {
            let offsets: Vec<u64> = if at.is_packed { self.layout.offsets(ty).collect() } else { Vec::new() };
            for (index, member) in module[ty].parts().enumerate() {
                let field = annotation.field(index)?.unwrap_or_default();
                let offset = at.offset.wrapping_add(offsets.get(index).map_or(field.offset, |&offset| offset as u32));
                self.member(member, &field, At { offset, size: 0, depth: at.depth + 1, ..at })?;
            }
        } else {
            comment!(self.out, "{indent}    /* empty struct */");
        }
        comment!(self.out, "{indent}");
        self.declaration(&format!("}} {name};"), at);
        comment!(self.out);
        Ok(())
    }

    fn member(&mut self, ty: TypeId, field: &FieldAnnotation, at: At) -> Result<(), Error> {
        let (mut element, mut length, mut dimensions) = (ty, 1_u32, 0);
        while let Type::Array { length: own, element: inner } = self.module[element] {
            (element, length, dimensions) = (inner, length.wrapping_mul(own as u32), dimensions + 1);
        }
        let scalar = field.component_type;
        let scalar = scalar.min_member().filter(|_| !self.is_native).or(scalar.member()).unwrap_or("unknown");
        let spelled = match (field.matrix, &self.module[element]) {
            // In a constant buffer a matrix is an array of its vectors. DXC also divides the length of any other array
            // of matrices, and shows none that has one dimension.
            (Some((rows, columns, order)), _) => {
                let (word, vectors) = match order {
                    MatrixOrder::ROW_MAJOR => ("row_major ", rows),
                    MatrixOrder::COLUMN_MAJOR => ("column_major ", columns),
                    _ => ("", 1),
                };
                length = if dimensions > 1 { length / vectors.max(1) } else { 0 };
                format!("{word}{scalar}{rows}x{columns}")
            }
            (None, Type::Struct { .. } | Type::Opaque { .. }) if dimensions == 0 || self.is_struct(element) => {
                let name =
                    if dimensions == 0 { field.name.clone() } else { format!("{}{};", field.name, brackets(length)) };
                return self.structure(element, &name, At { size: 0, ..at });
            }
            (None, Type::Vector { length, .. }) => format!("{scalar}{length}"),
            (None, _) => scalar.to_owned(),
        };
        self.declaration(
            &format!("{spelled} {}{};", field.name, brackets(if dimensions == 0 { 0 } else { length })),
            at,
        );
        Ok(())
    }

    fn declaration(&mut self, text: &str, at: At) {
        let (indent, text, width) = (spaces(at.indent()), shown(text), 50_usize.saturating_sub(4 * at.depth));
        match at.size {
            0 => comment!(self.out, "{indent}{text:width$}; Offset:{:5}", at.offset),
            size => comment!(self.out, "{indent}{text:width$}; Offset:{:5} Size: {size:5}", at.offset),
        }
    }

    fn annotation(&self, ty: TypeId) -> Result<Option<StructAnnotation<'a>>, Error> {
        Ok(self.annotations.of(ty)?)
    }

    /// Whether HLSL would call it a struct. To LLVM a matrix is one too.
    fn is_struct(&self, ty: TypeId) -> bool {
        let name = self.module.text(self.module[ty].name().unwrap_or_default());
        matches!(self.module[ty], Type::Struct { .. } | Type::Opaque { .. }) && !name.0.starts_with(MATRIX_PREFIX)
    }
}

fn brackets(length: u32) -> String {
    if length == 0 { String::new() } else { format!("[{length}]") }
}
