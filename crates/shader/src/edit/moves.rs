//! What a caller asks to move, and the relocations that this means in one shader.

use std::fmt;
use std::str::FromStr;

use dxschema_runtime::resources::ResourceClass;

use crate::relocation::Relocation;
use dxschema_reflect::interface::Binding;
use dxschema_runtime::Error;

/// Direct3D keeps the spaces from here on for itself.
const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;

/// A register. As text it is `t3`, which is in space 0, or `t3,space1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    /// Which letter it has.
    pub class: ResourceClass,
    /// Its number.
    pub number: u32,
    /// Its space.
    pub space: u32,
}

/// Takes one binding to other registers. As text it is `FROM=TO`, where `FROM` is a name or a register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// Text such as `t3` can be either, and then has both.
    name: Option<String>,
    register: Option<Register>,
    to: Register,
}

impl Move {
    /// Moves the binding with this name.
    pub fn by_name(name: impl Into<String>, to: Register) -> Self {
        Self { name: Some(name.into()), register: None, to }
    }

    /// Moves the binding that starts at this register.
    pub fn by_register(from: Register, to: Register) -> Self {
        Self { name: None, register: Some(from), to }
    }

    fn is_named(&self, binding: &Binding) -> bool {
        // FXC lists an array by its elements, the first of which stands for it.
        self.name.as_deref().is_some_and(|name| name == binding.name || name.strip_suffix("[0]") == Some(&binding.name))
    }

    pub(super) fn selects(&self, binding: &Binding) -> bool {
        self.is_named(binding) || self.register == Some(Register::of(binding))
    }

    /// Why it selects none of `bindings`.
    pub(super) fn not_found(&self, bindings: &[&Binding]) -> Error {
        let Some(register) = self.register else {
            let name = self.name.as_deref().unwrap_or_default();
            let array =
                name.split_once('[').and_then(|(array, _)| bindings.iter().find(|binding| binding.name == array));
            let help = if let Some(array) = array {
                Some(format!("{} moves only as a whole", described(array)))
            } else if bindings.iter().any(|binding| binding.name.is_empty()) {
                Some("the names were stripped, so give its register".to_owned())
            } else {
                dxschema_diagnostic::did_you_mean(name, bindings.iter().map(|binding| binding.name.as_str()))
            };
            return Error::invalid(format_args!(
                "no binding is named `{name}`{}",
                help.map(|it| format!("; {it}")).unwrap_or_default()
            ));
        };
        let holds = |binding: &Binding| {
            (binding.class, binding.space) == (register.class, register.space)
                && (binding.register..=binding.last_register()).contains(&register.number)
        };
        match bindings.iter().find(|binding| holds(binding)) {
            Some(array) => {
                Error::invalid(format_args!("{register} is inside {}, which moves only as a whole", described(array)))
            }
            None => Error::invalid(format_args!("nothing is bound to {register}")),
        }
    }
}

/// The relocations that `moves` mean for `bindings`, each with the position of its binding.
pub(super) fn plan(bindings: &[Binding], moves: &[Move]) -> Result<Vec<(usize, Relocation)>, Error> {
    let mut moved_by: Vec<Option<&Move>> = vec![None; bindings.len()];
    for step in moves {
        let selected = || bindings.iter().enumerate().filter(|(_, binding)| step.selects(binding));
        let named = selected().find(|(_, binding)| step.is_named(binding));
        if let (Some((_, named)), Some((_, other))) = (named, selected().find(|(_, binding)| !step.is_named(binding))) {
            let (named, other) = (described(named), described(other));
            return Err(Error::invalid(format_args!(
                "this could mean {named} or {other}; give the register with its space"
            )));
        }
        for (position, binding) in selected() {
            check(binding, step.to)?;
            if moved_by[position].replace(step).is_some() {
                return Err(Error::invalid(format_args!("{} is moved twice", described(binding))));
            }
        }
    }
    refuse_collisions(bindings, &moved_by)?;
    let relocation = |binding: &Binding, to: Register| Relocation {
        class: binding.class,
        from_space: binding.space,
        from_register: binding.register,
        count: binding.count,
        to_space: to.space,
        to_register: to.number,
    };
    Ok((0..bindings.len()).filter_map(|at| Some((at, relocation(&bindings[at], moved_by[at]?.to)))).collect())
}

fn check(binding: &Binding, to: Register) -> Result<(), Error> {
    let reason = if binding.class != to.class {
        "that is another kind of register"
    } else if to.space >= FIRST_RESERVED_SPACE {
        "Direct3D reserves that space"
    } else if to.number.checked_add(binding.count.unwrap_or(1)).is_none() {
        "it would pass the last register"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format_args!("{} cannot move to {to}: {reason}", described(binding))))
}

/// A library may have bindings that overlap already. They may stay, or move together.
fn refuse_collisions(bindings: &[Binding], moved_by: &[Option<&Move>]) -> Result<(), Error> {
    let start = |at: usize| moved_by[at].map_or_else(|| Register::of(&bindings[at]), |step| step.to);
    let end = |at: usize| bindings[at].count.map_or(u64::MAX, |count| u64::from(start(at).number) + u64::from(count));
    let mut order: Vec<usize> = (0..bindings.len()).filter(|&at| start(at).number != Binding::UNASSIGNED).collect();
    order.sort_by_key(|&at| (start(at).class, start(at).space, start(at).number));
    for run in order
        .chunk_by(|&left, &right| (start(left).class, start(left).space) == (start(right).class, start(right).space))
    {
        // Of those that stay, and of those that move, the one that reaches furthest so far.
        let mut furthest: [Option<usize>; 2] = [None; 2];
        for &at in run {
            let collides = |&other: &usize| end(other) > start(at).number.into() && moved_by[other] != moved_by[at];
            if let Some(other) = furthest.into_iter().flatten().find(collides) {
                let (first, second, register) = (described(&bindings[other]), described(&bindings[at]), start(at));
                return Err(Error::invalid(format_args!("{first} and {second} would both be bound to {register}")));
            }
            let own = &mut furthest[usize::from(moved_by[at].is_some())];
            *own = own.filter(|&other| end(other) >= end(at)).or(Some(at));
        }
    }
    Ok(())
}

pub(super) fn described(binding: &Binding) -> String {
    match (binding.name.as_str(), Register::of(binding)) {
        ("", register) => format!("the binding at {register}"),
        (name, Register { number: Binding::UNASSIGNED, .. }) => format!("`{name}`"),
        (name, register) => format!("`{name}` ({register})"),
    }
}

impl Register {
    fn of(binding: &Binding) -> Self {
        Self { class: binding.class, number: binding.register, space: binding.space }
    }
}

impl FromStr for Register {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let lowercase = text.to_ascii_lowercase();
            let (register, space) = lowercase.split_once(',').unwrap_or((&lowercase, "space0"));
            let (letter, number) = register.trim().split_at_checked(1)?;
            let space = space.trim().strip_prefix("space")?.parse().ok()?;
            Some(Self { class: ResourceClass::from_register_name(letter)?, number: number.parse().ok()?, space })
        };
        parse().ok_or_else(|| Error::malformed(format_args!("`{text}` is no register such as `t3` or `t3,space1`")))
    }
}

impl fmt::Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.class.register_name().unwrap_or("?"), self.number)?;
        if self.space == 0 { Ok(()) } else { write!(formatter, ",space{}", self.space) }
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let halves = text.rsplit_once('=').map(|(from, to)| (from.trim(), to)).filter(|(from, _)| !from.is_empty());
        let (from, to) =
            halves.ok_or_else(|| Error::malformed("a move is FROM=TO, such as `albedo=t3` or `t0=t3,space1`"))?;
        let register = if from.contains(',') { Some(from.parse()?) } else { from.parse().ok() };
        Ok(Self { name: Some(from.to_owned()), register, to: to.parse()? })
    }
}
