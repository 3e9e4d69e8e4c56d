//! Why a flag is set.

use std::fmt;

use dxschema_dxil::{FunctionId, InstructionId};
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::semantics::SignatureKind;
use dxschema_runtime::shader_flags::ModuleFlags;

/// The first thing in a module that sets a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// A single flag.
    pub flag: ModuleFlags,
    /// The function that holds the source, without mangling. `None` if it belongs to the whole module.
    pub function: Option<String>,
    /// What sets the flag.
    pub source: Source,
    /// Where an instruction is.
    pub(super) place: Option<(FunctionId, InstructionId)>,
}

/// Something that sets a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// An instruction.
    #[non_exhaustive]
    Instruction {
        /// Its place among the function's instructions, from 0.
        index: usize,
        /// Its mnemonic, such as `fdiv`, or the DXIL operation that it calls, such as `WaveActiveOp`.
        name: &'static str,
        /// Its line in a listing, without the comment. The causes of an [`Analysis`](crate::flags::Analysis) have it.
        text: Option<String>,
    },
    /// A declared resource.
    #[non_exhaustive]
    Resource {
        /// Its name, which is empty if it was stripped.
        name: String,
        /// Its kind of register.
        class: ResourceClass,
        /// Its register space.
        space: u32,
        /// Its first register, or `u32::MAX` where a library leaves that open.
        register: u32,
    },
    /// An element of an entry point's signature.
    #[non_exhaustive]
    Element {
        /// The signature that holds it.
        signature: SignatureKind,
        /// Its semantic.
        semantic: String,
    },
    /// A subobject of a library.
    #[non_exhaustive]
    Subobject {
        /// Its name.
        name: String,
    },
    /// A compiler option or an attribute, which only the stored flags record.
    Option,
}

impl Cause {
    /// The instruction as a listing prints it, such as `%5 = fdiv fast double %3, %4`, if the source is one.
    pub fn instruction(&self) -> Option<&str> {
        if let Source::Instruction { text, .. } = &self.source { text.as_deref() } else { None }
    }
}

/// A phrase such as ``instruction 7 (fdiv) of `main` ``. It quotes names from the file as they are.
impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::Instruction { index, name, .. } => write!(formatter, "instruction {index} ({name})"),
            Source::Resource { name, class, space, register } => {
                write!(formatter, "{class}")?;
                if !name.is_empty() {
                    write!(formatter, " `{name}`")?;
                }
                match class.register_name().filter(|_| *register != u32::MAX) {
                    Some(letter) => write!(formatter, " at {letter}{register}, space{space}"),
                    None => Ok(()),
                }
            }
            Source::Element { signature: SignatureKind::INPUT, semantic } => write!(formatter, "input {semantic}"),
            Source::Element { semantic, .. } => write!(formatter, "output {semantic}"),
            Source::Subobject { name } => write!(formatter, "subobject `{name}`"),
            Source::Option => formatter.write_str("a compiler option or an attribute"),
        }?;
        self.function.as_ref().map_or(Ok(()), |function| write!(formatter, " of `{function}`"))
    }
}

/// A set of flags, each with what first set it.
#[derive(Debug, Default)]
pub(super) struct Evidence {
    flags: ModuleFlags,
    causes: Vec<Cause>,
}

impl Evidence {
    pub fn flags(&self) -> ModuleFlags {
        self.flags
    }

    /// Sets `flags`. `source` is asked only for those that were clear.
    #[inline]
    pub fn add(&mut self, flags: ModuleFlags, source: impl Fn() -> Source) {
        self.add_at(flags, None, source);
    }

    /// The same for an instruction.
    #[inline]
    pub fn add_at(
        &mut self,
        flags: ModuleFlags,
        place: Option<(FunctionId, InstructionId)>,
        source: impl Fn() -> Source,
    ) {
        if !self.flags.contains(flags) {
            let new = flags.difference(self.flags).iter();
            self.causes.extend(new.map(|flag| Cause { flag, function: None, source: source(), place }));
            self.flags |= flags;
        }
    }

    pub fn remove(&mut self, flags: ModuleFlags) {
        if self.flags.intersects(flags) {
            self.flags = self.flags.difference(flags);
            self.causes.retain(|cause| !flags.contains(cause.flag));
        }
    }

    /// Sets `flag` if `reason` is set, with the same cause.
    pub fn follow(&mut self, reason: ModuleFlags, flag: ModuleFlags) {
        let cause = self.causes.iter().find(|cause| cause.flag == reason && !self.flags.contains(flag));
        if let Some(cause) = cause.cloned() {
            self.causes.push(Cause { flag, ..cause });
            self.flags |= flag;
        }
    }

    /// Adds the flags of a function, whose name `function` gives.
    pub fn absorb(&mut self, other: &Self, function: impl Fn() -> String) {
        for cause in other.causes.iter().filter(|cause| !self.flags.contains(cause.flag)) {
            let is_local = matches!(cause.source, Source::Instruction { .. } | Source::Element { .. });
            self.causes.push(Cause { function: is_local.then(&function), ..cause.clone() });
        }
        self.flags |= other.flags;
    }

    pub fn into_causes(mut self) -> Vec<Cause> {
        self.causes.sort_by_key(|cause| cause.flag.0);
        self.causes
    }
}
