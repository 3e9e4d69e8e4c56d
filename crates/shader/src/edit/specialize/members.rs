//! Finds the scalars that a name such as `lights[2].colour` stands for.

use dxschema_diagnostic::{did_you_mean, one_of};
use dxschema_hlsl::buffer::{Bits, Buffer, Element, Member, Numeric, Order, Scalar, Shape};
use dxschema_reflect::Reflection;
use dxschema_reflect::interface::Binding;
use dxschema_runtime::{Error, Result};

/// Many times the scalars of the largest constant buffer. Shared types let a small file claim far more.
const MAX_VISITS: u32 = 1 << 20;

/// The place of one scalar in a buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub offset: u32,
    pub scalar: Scalar,
    pub field: Option<Bits>,
    /// Whether an index that is only known at run time may lead to it.
    pub may_be_indexed: bool,
    /// Whether it is known only from how it is read, which says nothing of its sign.
    pub is_inferred: bool,
}

/// The buffer, its element if it is an array and the name picks one, and the scalars in the order of HLSL's initializers.
pub(super) fn find<'r>(reflection: &'r Reflection, name: &str) -> Result<(&'r Binding, Option<u32>, Vec<Slot>)> {
    let buffers = || reflection.bindings.iter().filter_map(|it| Some((it, reflection.buffers.get(it.buffer?)?)));
    let mut found = Vec::new();
    for (binding, buffer) in buffers() {
        // A member comes first, since `cbuffer Mode { uint Mode; uint other; }` is allowed.
        for (element, path) in [Some((None, format!(".{name}"))), after_buffer(binding, name)].into_iter().flatten() {
            let slots = match (scalars(buffer, &path)?, with_index(&path)) {
                (none, Some(path)) if none.is_empty() => scalars(buffer, &path)?,
                (slots, _) => slots,
            };
            if !slots.is_empty() {
                found.push((binding, element, slots));
                break;
            }
        }
    }
    if found.len() > 1 {
        let choices = found.iter().map(|(binding, ..)| format!("`{}.{name}`", binding.name));
        return Err(Error::invalid(format_args!("it could be {}", one_of(choices))));
    }
    found.pop().ok_or_else(|| {
        let names = buffers().flat_map(|(_, buffer)| own_members(buffer)).map(|member| member.name.as_str());
        let lacks_names = |it: &Binding| {
            it.size.is_some()
                && it.buffer.is_none_or(|at| reflection.buffers.get(at).is_none_or(|it| it.members.is_empty()))
        };
        let help = match did_you_mean(name.rsplit('.').next().unwrap_or(name), names) {
            _ if reflection.bindings.iter().any(lacks_names) => {
                Some("the names were stripped, so give a register and an offset, such as `b0+16`".into())
            }
            help => help,
        };
        let help = help.map(|help| format!("; {help}")).unwrap_or_default();
        Error::invalid(format_args!("no constant buffer has such a member{help}"))
    })
}

/// What follows a buffer's name, and its index if it is an array.
fn after_buffer(binding: &Binding, name: &str) -> Option<(Option<u32>, String)> {
    let rest = name.strip_prefix(&binding.name)?;
    let Some((index, rest)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) else {
        return Some((None, rest.to_owned()));
    };
    let index =
        index.parse().ok().filter(|&index| binding.count != Some(1) && binding.count.is_none_or(|it| index < it))?;
    Some((Some(index), rest.to_owned()))
}

/// `.tint[3]` for `.tint.a`.
fn with_index(path: &str) -> Option<String> {
    let (vector, letter) = path.rsplit_once('.').filter(|(_, letter)| letter.len() == 1)?;
    Some(format!("{vector}[{}]", "xyzwrgba".find(letter)? % 4))
}

/// A `ConstantBuffer<T>` has those of `T`.
fn own_members(buffer: &Buffer) -> &[Member] {
    buffer.wrapped_struct().map_or(&buffer.members, |wrapped| wrapped.members())
}

fn scalars(buffer: &Buffer, wanted: &str) -> Result<Vec<Slot>> {
    let mut search = Search { wanted, found: Vec::new(), visits: 0 };
    search.members(own_members(buffer), "", 0, false)?;
    Ok(search.found)
}

/// Walks the parts of a buffer whose paths lead to the wanted one, or start with it.
struct Search<'a> {
    wanted: &'a str,
    found: Vec<Slot>,
    visits: u32,
}

/// Whether `inner` is `outer` or a part of it.
fn is_inside(inner: &str, outer: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

impl Search<'_> {
    fn enters(&mut self, path: &str) -> Result<bool> {
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return Err(Error::limit(format_args!("a buffer has more parts than the limit of {MAX_VISITS}")));
        }
        Ok(is_inside(path, self.wanted) || is_inside(self.wanted, path))
    }

    fn members(&mut self, members: &[Member], outer: &str, start: u64, may_be_indexed: bool) -> Result<()> {
        for member in members {
            let path = if member.is_base { outer.to_owned() } else { format!("{outer}.{}", member.name) };
            if self.enters(&path)? {
                self.elements(member, &member.ty.dimensions, &path, start + u64::from(member.offset), may_be_indexed)?;
            }
        }
        Ok(())
    }

    /// `dimensions` are those of the member that `path` has not indexed yet.
    fn elements(
        &mut self,
        member: &Member,
        dimensions: &[u32],
        path: &str,
        start: u64,
        is_indexed: bool,
    ) -> Result<()> {
        let Some((&length, inner)) = dimensions.split_first() else {
            return match &member.ty.element {
                Element::Struct(own) => self.members(own.members(), path, start, is_indexed),
                &Element::Numeric(numeric) => self.components(numeric, member.bits, path, start, is_indexed),
            };
        };
        let stride = inner.iter().fold(member.ty.element_stride(), |size, &count| size.saturating_mul(count.into()));
        for index in 0..length {
            let (path, offset) = (format!("{path}[{index}]"), stride.saturating_mul(index.into()));
            if self.enters(&path)? {
                self.elements(member, inner, &path, start + offset.min(u32::MAX.into()), true)?;
            }
        }
        Ok(())
    }

    fn components(&mut self, ty: Numeric, field: Option<Bits>, path: &str, start: u64, is_indexed: bool) -> Result<()> {
        let ([rows, columns], scalar) = (ty.rows_and_columns().map(u32::from), ty.scalar);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let path = match ty.shape {
                Shape::Scalar => path.to_owned(),
                Shape::Vector(_) => format!("{path}[{column}]"),
                Shape::Matrix { .. } => format!("{path}[{row}][{column}]"),
            };
            let (vector, place) = if ty.order() == Some(Order::ColumnMajor) { (column, row) } else { (row, column) };
            if self.enters(&path)? && is_inside(&path, self.wanted) {
                let offset = start + u64::from(vector * ty.vector_stride() + place * scalar.size());
                let offset = offset.try_into().map_err(|_| Error::malformed("a member lies outside its buffer"))?;
                // A vector of 64-bit components has two rows, and a matrix has several.
                let may_be_indexed = is_indexed || ty.shape != Shape::Scalar && ty.size() > 16;
                self.found.push(Slot { offset, scalar, field, may_be_indexed, is_inferred: false });
            }
        }
        Ok(())
    }
}
