//! Why a signature is refused.

use core::fmt;

use super::{Element, ROWS, Start};
use dxschema_runtime::message::Message;
use dxschema_runtime::semantics::{Availability, Interpretation, SemanticKind, SemanticType, SignaturePoint};

pub const LONGEST_SEMANTIC: usize = 64;

/// A member or element that a signature cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error<'a> {
    /// What is wrong.
    pub problem: Problem<'a>,
    /// The name of the innermost member at fault.
    pub member: &'a str,
    /// That member's [`origin`](super::Member::origin).
    pub origin: usize,
    /// The position of the outermost member that holds it.
    pub field: usize,
    semantic: &'a str,
    kind: SemanticKind,
    start: Option<Start>,
    point: SignaturePoint,
}

/// What is wrong with a member or element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem<'a> {
    /// Neither it nor a struct that holds it has a semantic.
    NoSemantic,
    /// Its semantic's name is empty or longer than 64 characters.
    SemanticLength,
    /// Its system value is unknown, or not allowed at this point in this shader model.
    NotAvailable,
    /// Its kind is not the one that its name stands for.
    WrongKind,
    /// Its semantic index is above this limit.
    IndexTooHigh(u32),
    /// An earlier element has the same semantic and index.
    #[non_exhaustive]
    Duplicate {
        /// The index that they share.
        index: u32,
        /// The other one's member.
        other: &'a str,
    },
    /// Several of its rows have this index, as in an array of structs that has no semantic itself.
    RepeatedIndex(u32),
    /// It cannot be used beside this system value.
    Excluded(SemanticKind),
    /// It is the second `SV_Barycentrics` with, or without, perspective.
    SamePerspective,
    /// No signature can hold its type.
    UnsupportedType,
    /// It has a 64-bit type.
    WideType,
    /// Its system value calls for another type.
    WrongType(SemanticType),
    /// Its system value takes one row.
    SeveralRows,
    /// Its tessellation factors do not suit the domain.
    TessFactorRows,
    /// Its interpolation is none of the modes.
    ContradictoryModifiers,
    /// It is an integer or `bool` that is interpolated.
    InterpolatedInteger,
    /// It is a mesh shader's primitive output whose mode is not constant.
    InterpolatedPrimitive,
    /// Its system value must be interpolated.
    NeedsInterpolation,
    /// It stores a mode at a point that keeps none.
    NeedsNoMode,
    /// The signature is full.
    NoRoom,
    /// Clip and cull distances do not fit in two rows.
    ClipCullRows,
    /// It has no register, and needs one.
    Unplaced,
    /// It has a register, and takes none.
    NeedsNoPlace,
    /// It is a render target that does not start the row of its index.
    MisplacedTarget,
    /// It reaches past the last row or column.
    OutOfRange,
    /// It shares a component with another element.
    Overlap,
    /// Its row is not ordered: arbitrary values, system values, generated values.
    OutOfOrder,
    /// Its row has another interpolation mode.
    MixedInterpolation,
    /// Its row has components of another width.
    MixedWidths,
    /// A system value and an element of several rows share a row.
    SharesIndexedRow,
}

impl<'a> Error<'a> {
    pub(super) const fn new(element: &Element<'a>, point: SignaturePoint, problem: Problem<'a>) -> Self {
        let Element { member, origin, field, semantic, kind, start, .. } = *element;
        Self { problem, member, origin, field, semantic, kind, start, point }
    }

    /// The text that this error displays.
    #[doc(hidden)]
    pub const fn message(&self) -> Message {
        let mut subject = match (self.member.is_empty(), self.semantic.is_empty()) {
            (false, false) => Message::new("").name(self.semantic).text(" on ").name(self.member),
            (false, true) => Message::new("").name(self.member),
            (true, _) => Message::new("").name(self.semantic),
        };
        if let Some(Start { row, column }) = self.start {
            subject = subject.text(" at row ").number(row as u64).text(", column ").number(column as u64);
        }
        let it = subject.text(" ");
        match self.problem {
            Problem::NoSemantic => it.text("has no semantic"),
            Problem::SemanticLength => {
                it.text("needs a semantic name of 1 to ").number(LONGEST_SEMANTIC as u64).text(" characters")
            }
            Problem::NotAvailable => self.unavailable(it),
            Problem::WrongKind => it.text("is stored with the kind ").text(or_unknown(self.kind.name())),
            Problem::IndexTooHigh(last) => it.text("has a semantic index above ").number(last as u64),
            Problem::Duplicate { index, other } => {
                let it = it.text("has the index ").number(index as u64).text(", which ");
                if other.is_empty() { it.text("an earlier element") } else { it.name(other) }.text(" already has")
            }
            Problem::RepeatedIndex(index) => it
                .text("repeats the index ")
                .number(index as u64)
                .text("; an array of structs needs a semantic of its own"),
            Problem::Excluded(other) => it.text("cannot be used together with ").name(or_unknown(other.hlsl_name())),
            Problem::SamePerspective => it.text("must differ from the other barycentrics in `noperspective`"),
            Problem::UnsupportedType => it.text("has a type that no signature can hold"),
            Problem::WideType => it.text("has a 64-bit type, which cannot be a shader's input or output"),
            Problem::WrongType(wanted) => it.text("must be ").text(or_unknown(wanted.description())),
            Problem::SeveralRows => it.text("must take one row"),
            Problem::TessFactorRows => it.text("does not have as many rows as the tessellator domain has factors"),
            Problem::ContradictoryModifiers => {
                it.text("has no valid interpolation mode; `nointerpolation` excludes every other modifier")
            }
            Problem::InterpolatedInteger => it.text("is an integer or `bool`, which cannot be interpolated"),
            Problem::InterpolatedPrimitive => {
                it.text("is written once for a primitive, so it must be `nointerpolation`")
            }
            Problem::NeedsInterpolation => it.text("must be interpolated"),
            Problem::NeedsNoMode => it.text("has an interpolation mode, but ").text(self.point()).text(" keeps none"),
            Problem::NoRoom => it.text("does not fit in the ").number(ROWS as u64).text(" rows of a signature"),
            Problem::ClipCullRows => it.text("does not fit in the two rows that clip and cull distances may share"),
            Problem::Unplaced => it.text("needs a register, and has none"),
            Problem::NeedsNoPlace => it.text("must not have a register"),
            Problem::MisplacedTarget => it.text("must be in column 0 of the row that its index names"),
            Problem::OutOfRange => it.text("reaches past the last row or column"),
            Problem::Overlap => it.text("overlaps another element"),
            Problem::OutOfOrder => it.text("breaks its row's order: arbitrary, then system, then generated values"),
            Problem::MixedInterpolation => it.text("shares a row with another interpolation mode"),
            Problem::MixedWidths => it.text("shares a row with components of another width"),
            Problem::SharesIndexedRow => it.text("puts a system value and an indexed range in one row"),
        }
    }

    const fn point(&self) -> &'static str {
        or_unknown(self.point.name())
    }

    const fn unavailable(&self, it: Message) -> Message {
        if matches!(self.kind, SemanticKind::INVALID) || !self.kind.is_known() {
            return it.text("is not a known system value");
        }
        let Availability { is, since, .. } = Availability::of(self.kind, self.point);
        if let Some(since) = since {
            let it = it.text("needs shader model ").number(since.major as u64).text(".").number(since.minor as u64);
            return if is.has_element() { it } else { it.text(", where an intrinsic supplies it") };
        }
        if let Interpretation::NOT_IN_SIGNATURE = is {
            return it.text("is supplied by an intrinsic, and has no element");
        }
        let (mut it, mut separator) = (it.text("is not available at ").text(self.point()), "; it is at ");
        let mut points = SignaturePoint::values();
        while let [point, rest @ ..] = points {
            if !matches!(Availability::of(self.kind, *point).is, Interpretation::NOT_AVAILABLE) {
                (it, separator) = (it.text(separator).text(or_unknown(point.name())), ", ");
            }
            points = rest;
        }
        it
    }
}

const fn or_unknown(name: Option<&'static str>) -> &'static str {
    match name {
        Some(name) => name,
        None => "unknown",
    }
}

impl fmt::Display for Error<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

impl core::error::Error for Error<'_> {}
