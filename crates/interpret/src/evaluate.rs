//! Evaluates expressions, with the runtime's own arithmetic.

use std::cmp::Ordering;

use dxschema_codegen::ir::{Cell, ColumnKind, Expr, Function, Operation, Type};
use dxschema_runtime::support::{Num, max, min};

use crate::node::{Instance, Node};

/// Conditions, tags and enums are integers too. The type of the expression tells them apart.
#[derive(Clone, Copy)]
pub enum Datum<'n> {
    Absent,
    Integer(i128),
    Float(f64),
    Text(&'n [u8]),
    Node(&'n Node),
}

impl<'n> Datum<'n> {
    pub fn of(node: Option<&'n Node>) -> Self {
        match node.and_then(Node::present) {
            None => Self::Absent,
            Some(Node::F32(number)) => Self::Float((*number).into()),
            Some(Node::F64(number)) => Self::Float(*number),
            Some(Node::Name(name)) => Self::Text(name.as_bytes()),
            Some(node) => node.number().map_or(Self::Node(node), Self::Integer),
        }
    }

    pub fn integer(self) -> Option<i128> {
        if let Self::Integer(number) = self { Some(number) } else { None }
    }

    fn is_absent(self) -> bool {
        matches!(self, Self::Absent)
    }
}

impl From<bool> for Datum<'_> {
    fn from(holds: bool) -> Self {
        Self::Integer(holds.into())
    }
}

/// What an expression can see.
#[derive(Clone, Copy)]
pub struct Scope<'n> {
    instance: &'n Instance,
    params: &'n [Option<i128>],
    /// The position in a row of lists.
    pub index: usize,
    /// The element that an `until` looks at.
    pub latest: Option<&'n Node>,
    sought: Datum<'n>,
}

impl<'n> Scope<'n> {
    pub fn of(instance: &'n Instance) -> Self {
        Self { instance, params: &instance.params, index: 0, latest: None, sought: Datum::Absent }
    }

    pub fn number(self, expr: &'n Expr) -> i128 {
        self.value(expr).integer().unwrap_or(0)
    }

    pub fn holds(self, expr: &'n Expr) -> bool {
        self.number(expr) != 0
    }

    pub fn revision(self, block: Option<usize>) -> u32 {
        self.instance.revisions.iter().find(|(own, _)| *own == block).map_or(0, |(_, revision)| *revision)
    }

    pub fn field(self, position: usize) -> Datum<'n> {
        Datum::of(self.instance.values[position].as_ref())
    }

    /// The value as a message shows it.
    pub fn shown(self, expr: &'n Expr) -> String {
        match (self.value(expr), &expr.result) {
            (Datum::Integer(number), value) => Node::of_number(self.instance.tables, value, number).to_string(),
            (Datum::Float(number), Type::Float { bytes }) => Node::of_float(*bytes, number).to_string(),
            (Datum::Text(text), _) => String::from_utf8_lossy(text).into_owned(),
            _ => Node::Optional(None).to_string(),
        }
    }

    pub fn value(self, expr: &'n Expr) -> Datum<'n> {
        let items = self.instance.tables.items;
        let row =
            |of: &Type, row: usize| if let Type::Enum(of) = of { items.enums[*of].rows[row].value.into() } else { 0 };
        match &expr.operation {
            Operation::Written(_) => unreachable!("a checked schema has only typed expressions"),
            Operation::Integer(number) => Datum::Integer(*number),
            Operation::Float(number) => Datum::Float(*number),
            Operation::Bool(holds) => (*holds).into(),
            Operation::Text(text) => match (&expr.result, text.as_bytes().try_into()) {
                (Type::Tag, Ok(tag)) => Datum::Integer(u32::from_le_bytes(tag).into()),
                _ => Datum::Text(text.as_bytes()),
            },
            Operation::Row(position) => Datum::Integer(row(&expr.result, *position)),
            Operation::Field(position) => self.field(*position),
            Operation::Param(position) => self.params[*position].map_or(Datum::Absent, Datum::Integer),
            Operation::Revision(block) => Datum::Integer(self.revision(*block).into()),
            Operation::Index => Datum::Integer(self.index as i128),
            Operation::Latest => Datum::of(self.latest),
            Operation::Sought => self.sought,
            Operation::Member(base, position) => match self.value(base) {
                Datum::Node(Node::Record(inner)) => Datum::of(inner.values[*position].as_ref()),
                Datum::Node(Node::Union(inner, held)) if *held == Some(*position) => {
                    Datum::of(inner.values[0].as_ref())
                }
                _ => Datum::Absent,
            },
            Operation::Flag(base, flag) => (self.number(base) & row(&base.result, *flag) != 0).into(),
            Operation::Column(base, column) => self.column(base, *column).map_or(Datum::Absent, Datum::Integer),
            Operation::Element(base, index) => match (self.value(base), usize::try_from(self.number(index))) {
                (Datum::Node(Node::List(list)), Ok(index)) => Datum::of(list.elements.get(index)),
                (Datum::Node(Node::Bytes(all)), Ok(index)) if index < all.len() => Datum::Integer(all[index].into()),
                _ => Datum::Absent,
            },
            Operation::Function(function, argument) => Datum::Integer(self.function(*function, argument)),
            Operation::Formula(position, arguments) => {
                let params: Vec<Option<i128>> = arguments.iter().map(|argument| Some(self.number(argument))).collect();
                let body = items.formulas[*position].body.as_ref();
                Datum::Integer(body.map_or(0, |body| Scope { params: &params, ..self }.number(body)))
            }
            Operation::Not(operand) => (!self.holds(operand)).into(),
            Operation::Binary("&&", left, right) => (self.holds(left) && self.holds(right)).into(),
            Operation::Binary("||", left, right) => (self.holds(left) || self.holds(right)).into(),
            Operation::Binary("??", left, right) => match self.value(left) {
                Datum::Absent => self.value(right),
                present => present,
            },
            Operation::Binary(operator, left, right) if expr.result == Type::Bool => {
                let order = self.order(left, right);
                Datum::from(match *operator {
                    "==" => order == Some(Ordering::Equal),
                    "!=" => order != Some(Ordering::Equal),
                    "<" => order.is_some_and(Ordering::is_lt),
                    "<=" => order.is_some_and(Ordering::is_le),
                    ">" => order.is_some_and(Ordering::is_gt),
                    _ => order.is_some_and(Ordering::is_ge),
                })
            }
            Operation::Binary(operator, left, right) => {
                Datum::Integer(arithmetic(operator, Num(self.number(left)), self.number(right)).0)
            }
            Operation::AnyOf(value, comparisons) => {
                let scope = Self { sought: self.value(value), ..self };
                comparisons.iter().any(|comparison| scope.holds(comparison)).into()
            }
            Operation::Choice(operands) => self.value(&operands[if self.holds(&operands[0]) { 1 } else { 2 }]),
        }
    }

    fn order(self, left: &'n Expr, right: &'n Expr) -> Option<Ordering> {
        let sides = [left, right].map(|side| (side, self.value(side)));
        if sides.iter().any(|(side, _)| matches!(side.result, Type::Float { .. })) {
            // A literal is compared at the width of the other side.
            let is_single = sides.iter().all(|(side, _)| match side.operation {
                Operation::Float(number) => (number as f32).is_finite(),
                _ => side.result != Type::Float { bytes: 8 },
            });
            let [left, right] = sides.map(|(_, value)| match value {
                Datum::Float(number) => number,
                other => other.integer().unwrap_or(0) as f64,
            });
            return if is_single { (left as f32).partial_cmp(&(right as f32)) } else { left.partial_cmp(&right) };
        }
        // An absent number is 0 and an absent condition is false, but anything else equals nothing.
        let has_zero = |side: &Expr| matches!(side.result, Type::Int(_) | Type::Bool);
        match sides.map(|(_, value)| value) {
            _ if sides.iter().any(|(side, value)| value.is_absent() && !has_zero(side)) => None,
            [Datum::Text(left), Datum::Text(right)] => Some(left.cmp(right)),
            [left, right] => Some(left.integer().unwrap_or(0).cmp(&right.integer().unwrap_or(0))),
        }
    }

    fn column(self, base: &'n Expr, position: usize) -> Option<i128> {
        let (enums, number) = (&self.instance.tables.items.enums, self.value(base).integer()?);
        let Type::Enum(of) = base.result else { return None };
        let (column, row) = (&enums[of].columns[position], enums[of].own_rows().find(|row| number == row.value.into()));
        match (row.and_then(|row| row.cells[position].as_ref()), column.kind) {
            (Some(Cell::Int(number)), _) => Some(*number),
            (Some(Cell::Rows(rows)), ColumnKind::Enum(of) | ColumnKind::Flags(of)) => {
                Some(rows.iter().fold(0, |all, &row| all | enums[of].rows[row].value).into())
            }
            (Some(_), _) => Some(1),
            (None, _) => (!column.is_optional()).then_some(0),
        }
    }

    fn function(self, function: Function, argument: &'n Expr) -> i128 {
        let tables = self.instance.tables;
        match (function, self.value(argument), &argument.result) {
            (Function::Has, value, _) => (!value.is_absent()).into(),
            (Function::Number, Datum::Integer(number), _) => number,
            (Function::Known, Datum::Integer(number), &Type::Enum(of)) => {
                let mut values = tables.rows[of].iter().map(|&(_, value)| i128::from(value));
                match tables.items.enums[of].is_flags {
                    true => (values.fold(number, |rest, flag| rest & !flag) == 0).into(),
                    false => values.any(|value| value == number).into(),
                }
            }
            (Function::Len, Datum::Text(text), _) => text.len() as i128,
            (Function::Len, Datum::Node(Node::Bytes(bytes)), _) => bytes.len() as i128,
            (Function::Len, Datum::Node(Node::List(list)), _) => list.elements.len() as i128,
            (Function::Len, Datum::Node(Node::Sections(sections)), _) => sections.len() as i128,
            (Function::Stride, Datum::Node(Node::List(list)), _) => list.stride as i128,
            _ => 0,
        }
    }
}

fn arithmetic(operator: &str, left: Num, right: i128) -> Num {
    match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "%" => left % right,
        "&" => left & right,
        "|" => left | right,
        "<<" => left << right,
        ">>" => left >> right,
        "min" => min(left, right),
        _ => max(left, right),
    }
}
