//! Random types, in a form that the generator can look into.

use dxschema_builder::Type;
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Float,
    Uint,
    Bool,
}

#[derive(Clone)]
pub enum Shape {
    Scalar(Kind),
    Vector(Kind, u8),
    Matrix { rows: u8, columns: u8, is_row_major: bool },
    Array(Box<Shape>, u32),
    Struct(Vec<Shape>),
}

impl Kind {
    pub fn any(rng: &mut Rng) -> Self {
        if rng.u32(..5) == 0 { Self::Bool } else { Self::number(rng) }
    }

    pub fn number(rng: &mut Rng) -> Self {
        if rng.bool() { Self::Float } else { Self::Uint }
    }
}

impl Shape {
    pub fn any(rng: &mut Rng, depth: u32) -> Self {
        match rng.u32(..if depth == 0 { 5 } else { 8 }) {
            0 | 1 => Self::Scalar(Kind::any(rng)),
            2 | 3 => Self::Vector(Kind::any(rng), rng.u8(1..=4)),
            4 => Self::Matrix { rows: rng.u8(1..=3), columns: rng.u8(1..=4), is_row_major: rng.bool() },
            5 | 6 => Self::Array(Self::any(rng, depth - 1).into(), rng.u32(1..=3)),
            _ => Self::structure(rng, depth - 1),
        }
    }

    pub fn structure(rng: &mut Rng, depth: u32) -> Self {
        Self::Struct((0..rng.u32(1..=3)).map(|_| Self::any(rng, depth)).collect())
    }

    /// What a signature can hold in at most four rows.
    pub fn element(rng: &mut Rng) -> Self {
        match Self::any(rng, 0) {
            vector @ Self::Vector(..) if rng.bool() => Self::Array(vector.into(), 2),
            other => other,
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            &Self::Scalar(kind) => [Type::FLOAT, Type::UINT, Type::BOOL][kind as usize].clone(),
            &Self::Vector(kind, length) => Self::Scalar(kind).ty().vector(length),
            &Self::Matrix { rows, columns, is_row_major: true } => Type::FLOAT.row_major_matrix(rows, columns),
            &Self::Matrix { rows, columns, .. } => Type::FLOAT.matrix(rows, columns),
            Self::Array(inner, length) => inner.ty().array(*length),
            Self::Struct(members) => {
                Type::structure("S", members.iter().zip(0..).map(|(it, at)| (format!("m{at}"), it.ty())))
            }
        }
    }

    /// How many parts it has, and whether one may be chosen at run time.
    pub fn length(&self, is_linear: bool) -> Option<(u32, bool)> {
        match *self {
            Self::Scalar(_) => None,
            Self::Vector(_, length) | Self::Matrix { rows: length, .. } => Some((length.into(), is_linear)),
            Self::Array(_, length) => Some((length, true)),
            Self::Struct(ref members) => Some((members.len() as u32, false)),
        }
    }

    pub fn inner(&self, index: usize) -> Self {
        match self {
            &Self::Scalar(kind) | &Self::Vector(kind, _) => Self::Scalar(kind),
            &Self::Matrix { columns, .. } => Self::Vector(Kind::Float, columns),
            Self::Array(inner, _) => (**inner).clone(),
            Self::Struct(members) => members[index].clone(),
        }
    }

    /// Those of its scalars, in order.
    pub fn kinds(&self) -> Vec<Kind> {
        match (self, self.length(true)) {
            (&Self::Scalar(kind), _) => vec![kind],
            (_, length) => {
                (0..length.map_or(0, |it| it.0 as usize)).flat_map(|index| self.inner(index).kinds()).collect()
            }
        }
    }
}
