//! Finds the fields whose value follows from what is written after them: the number in a size or count, the bit that
//! continues a list, and the bit that says whether a field is there.
//!
//! The writer learns such a value late, so nothing else in the layout may depend on it.

use std::collections::{HashMap, HashSet};

use crate::draft::Draft;
use crate::ir::footprints::{fixed_offsets, of_field};
use crate::ir::{Content, Correction, Ending, Expr, Extent, Field, Items, Operation, Place, Plain, Record, Role, Type};

/// A record, and one of its fields.
type FieldId = (usize, usize);

/// How often some expressions name each field.
#[derive(Default)]
struct Uses(HashMap<FieldId, usize>);

impl Uses {
    fn add(&mut self, record: usize, expr: &Expr) {
        expr.walk(&mut |inner| {
            let field = match &inner.operation {
                Operation::Field(field) => (record, *field),
                Operation::Member(base, field) => match base.result {
                    Type::Record(of) => (of, *field),
                    _ => return,
                },
                _ => return,
            };
            *self.0.entry(field).or_default() += 1;
        });
    }

    fn of(&self, field: FieldId) -> usize {
        self.0.get(&field).copied().unwrap_or(0)
    }
}

pub fn solve(draft: &mut Draft<'_>) {
    let (mut in_layout, mut in_rules) = (Uses::default(), Uses::default());
    for (position, record) in draft.items.records.iter().enumerate() {
        record.fields.iter().flat_map(Field::expressions).for_each(|expr| in_layout.add(position, expr));
        let rules = record.requirements.iter().flat_map(|rule| rule.message.1.iter().chain([&rule.holds]));
        rules.for_each(|expr| in_rules.add(position, expr));
    }
    let mut solver = Solver { items: &mut draft.items, in_layout, in_rules };
    solver.continuations();
    for record in 0..solver.items.records.len() {
        for user in 0..solver.items.records[record].fields.len() {
            solver.extent(record, user, |field| &mut field.size);
            solver.extent(record, user, |field| &mut field.count);
            solver.offset(record, user);
            solver.presence(record, user);
        }
    }
    for field in draft.items.records.iter().flat_map(|record| &record.fields).filter(|field| field.role == Role::Stored)
    {
        if let Some(span) = field.is_left_out {
            draft.mistakes.report(span, format!("the writer cannot work `{}` out", field.declared.name)).help(
                "it can solve one size, count or offset that rises with it, `until = \"!it.bit\"`, or one `if = \"bit\"`, \
                 provided that no other expression uses it",
            );
        }
    }
}

struct Solver<'i> {
    items: &'i mut Items,
    in_layout: Uses,
    in_rules: Uses,
}

impl Solver<'_> {
    fn field(&mut self, (record, field): FieldId) -> &mut Field {
        &mut self.items.records[record].fields[field]
    }

    /// Whether the writer may choose the value of a field that `uses` expressions of the layout call for.
    fn is_free(&self, id: FieldId, uses: usize) -> bool {
        let field = &self.items.records[id.0].fields[id.1];
        field.role == Role::Stored
            && !field.is_kept
            && (field.value.is_none() && field.null.is_none() && field.index.is_none())
            && self.in_layout.of(id) == uses
            && (field.is_left_out.is_none() || self.in_rules.of(id) == 0)
    }

    /// Solves a size or count that rises with one earlier field.
    fn extent(&mut self, record: usize, user: usize, extent: fn(&mut Field) -> &mut Extent) -> Option<()> {
        let mut expr = extent(self.field((record, user))).given()?.clone();
        let mut own = Uses::default();
        own.add(record, &expr);
        let (&(of, unknown), &uses) = own.0.iter().next().filter(|_| own.0.len() == 1)?;
        let owner = &self.items.records[record];
        let field = owner.fields.get(unknown).filter(|_| of == record && unknown < user)?;
        let is_unsigned = match field.content {
            Content::Plain(Plain::Int(int, None)) => !int.signed,
            ref content => matches!(content, Content::Bits { value: Type::Int(_), .. }),
        };
        let is_left_out = field.is_left_out.is_some();
        // Where two numbers give one extent, the model must say which was stored.
        let is_solvable = rise(&expr).is_some_and(|rise| rise == Rise::Strict || !is_left_out);
        if !is_unsigned || !is_solvable || !self.is_free((record, unknown), uses) {
            return None;
        }
        if matches!(owner.fields[user].content, Content::Lists(..)) {
            return None;
        }
        let fills = !is_left_out && can_be_filled(self.items, owner, user);
        widen(&mut expr);
        *extent(self.field((record, user))) = Extent::Solved { expr, unknown, fills };
        let field = self.field((record, unknown));
        if is_left_out {
            field.role = Role::Slot;
        } else {
            field.correction = Some(Correction::Extent(user));
        }
        Some(())
    }

    /// Solves an offset that counts steps of one size in an earlier field. Content at any other stays where it is.
    fn offset(&mut self, record: usize, user: usize) -> Option<()> {
        fn stored(field: &mut Field) -> &mut Extent {
            let Place::Offset(offset) = &mut field.place else { unreachable!("it has an offset") };
            &mut offset.stored
        }
        let fields = &self.items.records[record].fields;
        let given = fields[user].offset()?.stored.given()?;
        let steps = steps(given)
            .filter(|_| !given.has(|it| matches!(*it, Operation::Field(at) if fields[at].codec.is_some())))?;
        self.extent(record, user, stored)?;
        if let Place::Offset(offset) = &mut self.field((record, user)).place {
            offset.steps = steps;
        }
        Some(())
    }

    /// Lets a bit that is left out of the model say whether the field `user` is set.
    fn presence(&mut self, record: usize, user: usize) -> Option<()> {
        let fields = &self.items.records[record].fields;
        let field = &fields[user];
        let ((condition, _), inherited) = field.conditions.split_last()?;
        let Operation::Field(position) = condition.operation else { return None };
        let bit = &fields[position];
        let is_never_empty = matches!(field.ending, Some(Ending::Until(_) | Ending::Bit { .. }));
        let is_plain_option = field.is_optional() && field.null.is_none() && field.value.is_none();
        let shows = is_never_empty || is_plain_option && !matches!(field.content, Content::Align(..));
        let is_beside = field.since == bit.since
            && inherited.iter().map(|(it, _)| it.span).eq(bit.conditions.iter().map(|(it, _)| it.span));
        if bit.is_left_out.is_some() && shows && is_beside && self.is_free((record, position), 1) {
            self.field((record, position)).role = Role::Presence(user);
        }
        Some(())
    }

    /// Lets the writer set the bit of each `until = "!it.bit"`.
    fn continuations(&mut self) {
        let mut lists: HashMap<FieldId, Vec<FieldId>> = HashMap::new();
        let mut holders: HashMap<usize, HashSet<FieldId>> = HashMap::new();
        for (record, owner) in self.items.records.iter().enumerate() {
            for (position, field) in owner.fields.iter().enumerate() {
                let Some(element) = field.held_record() else { continue };
                holders.entry(element).or_default().insert((record, position));
                if let Some(bit) = continuation_bit(field) {
                    lists.entry((element, bit)).or_default().push((record, position));
                }
            }
        }
        for (id, lists) in lists {
            let is_left_out = self.field(id).is_left_out.is_some();
            // Anywhere else, a bit that is left out would be lost.
            let is_safe = !is_left_out || holders[&id.0].len() == lists.len();
            let place = bit_place(self.items, id).filter(|_| is_safe && self.is_free(id, lists.len()));
            let Some((at, mask)) = place else { continue };
            for list in lists {
                let ending = &mut self.field(list).ending;
                if let Some(Ending::Until(Expr { span, .. })) = *ending {
                    *ending = Some(Ending::Bit { at, mask, span });
                }
            }
            if is_left_out {
                self.field(id).role = Role::Continuation;
            } else {
                self.field(id).correction = Some(Correction::Continuation);
            }
        }
    }
}

/// The field of the element that the list's `until = "!it.bit"` names.
fn continuation_bit(list: &Field) -> Option<usize> {
    let Some(Ending::Until(Expr { operation: Operation::Not(bit), .. })) = &list.ending else { return None };
    match &bit.operation {
        Operation::Member(base, bit) if matches!(base.operation, Operation::Latest) => Some(*bit),
        _ => None,
    }
}

/// The byte of its record that always holds this bit, and its mask there.
fn bit_place(items: &Items, (record, position): FieldId) -> Option<(usize, u8)> {
    let record = &items.records[record];
    let field = Some(&record.fields[position]).filter(|field| !field.is_conditional() && field.block.is_none())?;
    let Content::Bits { word, range, .. } = &field.content else { return None };
    record.fields[*word].order.is_none().then_some(())?;
    let (byte, width) = (range.start as usize / 8, of_field(items, &record.fields[*word]).min);
    let byte = if field.is_big_endian { width - 1 - byte } else { byte };
    Some((fixed_offsets(items, record)[position]? + byte, 1 << (range.start % 8)))
}

/// Whether content has no length of its own to edit, so that the stated one counts if it is more.
fn can_be_filled(items: &Items, record: &Record, position: usize) -> bool {
    let field = &record.fields[position];
    match field.content {
        Content::Block(_) => {
            let inside = record.fields.iter().filter(|inner| inner.block == Some(position));
            inside.filter(|inner| !matches!(inner.content, Content::Tail)).all(|inner| of_field(items, inner).is_fixed)
        }
        Content::Record(of) => items.records[of].growth.is_some(),
        _ => field.plain().is_some(),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rise {
    Strict,
    /// Several numbers may give one result.
    Weak,
}

/// How `expr` rises with the one field in it, if it plainly does.
fn rise(expr: &Expr) -> Option<Rise> {
    let is_field = |expr: &Expr| matches!(expr.operation, Operation::Field(_));
    match &expr.operation {
        Operation::Field(_) => Some(Rise::Strict),
        Operation::Binary(operator, left, right) => match (left.literal(), *operator, right.literal()) {
            (_, "+" | "-" | "<<", Some(_)) | (_, "*", Some(1..)) => rise(left),
            (Some(_), "+", _) | (Some(1..), "*" | "<<", _) => rise(right),
            (_, "max", Some(_)) => rise(left).and(Some(Rise::Weak)),
            (Some(_), "max", _) => rise(right).and(Some(Rise::Weak)),
            _ => None,
        },
        // `n == 0 ? 1 : n` and its mirror image.
        Operation::Choice(operands) => {
            let [condition, yes, no] = &**operands;
            let Operation::Binary(operator, left, right) = &condition.operation else { return None };
            let (for_zero, otherwise) = match *operator {
                "==" => (yes, no),
                "!=" | ">" => (no, yes),
                _ => return None,
            };
            let is_exception = is_field(left) && right.literal() == Some(0) && for_zero.literal().is_some();
            rise(otherwise).and(is_exception.then_some(Rise::Weak))
        }
        _ => None,
    }
}

/// The factor and the constant of an expression that is one field times the first, plus the second.
fn steps(expr: &Expr) -> Option<(u32, i128)> {
    let Operation::Binary(operator, left, right) = &expr.operation else {
        return matches!(expr.operation, Operation::Field(_)).then_some((1, 0));
    };
    let (inner, operator, literal) = match (left.literal(), *operator, right.literal()) {
        (_, "-", Some(literal)) => (left, "+", -literal),
        (_, "<<", Some(shift)) => (left, "*", 1 << shift),
        (_, operator, Some(literal)) => (left, operator, literal),
        (Some(literal), operator @ ("+" | "*"), _) => (right, operator, literal),
        _ => return None,
    };
    let (factor, constant) = steps(inner)?;
    match operator {
        "+" => Some((factor, constant.checked_add(literal)?)),
        "*" => Some((factor.checked_mul(literal.try_into().ok()?)?, constant.checked_mul(literal)?)),
        _ => None,
    }
}

/// Types the field in an expression that rises as any integer, which is how the writer tries values for it.
fn widen(expr: &mut Expr) {
    expr.is_optional = false;
    match &mut expr.operation {
        Operation::Field(_) => expr.result = Type::Int(None),
        Operation::Binary(_, left, right) => [left, right].into_iter().for_each(|operand| widen(operand)),
        Operation::Choice(operands) => operands.iter_mut().for_each(widen),
        _ => {}
    }
}
