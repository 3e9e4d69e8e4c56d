//! The owned model of a module. Each file adds the methods of one subject to [`Module`].

mod attributes;
mod callees;
mod constants;
mod edit;
mod fold;
mod globals;
mod ids;
mod instructions;
mod interner;
mod metadata;
mod qualifiers;
mod replace;
mod types;
mod typing;
mod unique;
mod upgrade;
mod used;
mod value;

use std::ops::{Index, IndexMut};

use dxschema_runtime::NameRef;

pub(crate) use self::attributes::MAX_COPIED_ATTRIBUTES;
pub use self::attributes::{Attribute, Attributes, Place};
pub(crate) use self::callees::Callee;
use self::callees::Callees;
pub use self::edit::Position;
pub use self::globals::{Alias, Argument, Block, Comdat, Function, Global, Symbol};
pub(crate) use self::ids::Span;
pub use self::ids::{AliasId, ArgumentId, AttributesId, BlockId, ConstantId, FunctionId, GlobalId};
pub use self::ids::{InstructionId, MetadataId, NameId, TypeId};
pub(crate) use self::instructions::Placed;
pub use self::instructions::{Case, Incoming, Indices};
use self::interner::Interner;
pub(crate) use self::metadata::Item;
pub use self::metadata::{Attachment, Location, Metadata, NamedMetadata};
pub(crate) use self::qualifiers::{EXPLICIT_ALLOCATION, FOR_ARGUMENTS, MAX_ALIGNMENT};
pub use self::typing::TypeError;
pub(crate) use self::unique::Unique;
pub(crate) use self::upgrade::DEBUG_VERSION;
pub use self::value::Value;
use crate::BitcodeError;
use crate::generated::constants::Constant;
use crate::generated::debug::DebugNode;
use crate::generated::instructions::Instruction;
use crate::generated::types::Type;

/// How deep a module's types may nest, and its constants. Code that walks either may recurse.
pub const MAX_NESTING: usize = 128;

/// A DXIL module: types, globals, functions and metadata.
///
/// Everything lives in arenas, and is reached by indexing the module with an id: `module[function].blocks`,
/// `module[instruction]`, `module[ty]`. An id stays valid through every edit. What nothing refers to any more stays in
/// its arena, and is left out when the module is written or printed.
///
/// An instruction that is changed in place must keep the type of its result. Edits are checked when the module is
/// [verified](Self::verify) or [written](Self::write).
#[derive(Clone, Debug)]
pub struct Module {
    /// The target, which is `dxil-ms-dx`.
    pub triple: Vec<u8>,
    /// The sizes and alignments of types, in LLVM's notation.
    pub data_layout: Vec<u8>,
    /// Inline assembly, which no shader has.
    pub assembly: Vec<u8>,
    /// Groups for a linker, which no shader has.
    pub comdats: Vec<Comdat>,
    /// The roots of the metadata, such as `dx.entryPoints`, in order.
    pub named_metadata: Vec<NamedMetadata>,
    pub(crate) text: Vec<u8>,
    pub(crate) types: Interner<Type>,
    pub(crate) constants: Interner<(TypeId, Constant)>,
    pub(crate) attributes: Interner<Attributes>,
    pub(crate) globals: Vec<Global>,
    pub(crate) functions: Vec<Function>,
    pub(crate) aliases: Vec<Alias>,
    pub(crate) global_order: Vec<GlobalId>,
    pub(crate) function_order: Vec<FunctionId>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) instructions: Vec<Placed>,
    pub(crate) metadata: Vec<Item>,
    pub(crate) tuple_operands: Vec<Option<MetadataId>>,
    pub(crate) debug_nodes: Vec<DebugNode>,
    pub(crate) attachment_kinds: Vec<NameId>,
    pub(crate) irregularities: Vec<BitcodeError>,
    pub(crate) callees: Callees,
    /// Whether only its declarations were read.
    pub(crate) is_partial: bool,
}

impl Default for Module {
    /// A module with nothing in it, not even a target.
    fn default() -> Self {
        Self {
            triple: Vec::new(),
            data_layout: Vec::new(),
            assembly: Vec::new(),
            comdats: Vec::new(),
            named_metadata: Vec::new(),
            text: Vec::new(),
            types: Interner::starting_with(types::COMMON, 64),
            constants: Interner::starting_with([], 0),
            attributes: Interner::starting_with([Attributes::default()], 8),
            globals: Vec::new(),
            functions: Vec::new(),
            aliases: Vec::new(),
            global_order: Vec::new(),
            function_order: Vec::new(),
            arguments: Vec::new(),
            instructions: Vec::new(),
            metadata: Vec::new(),
            tuple_operands: Vec::new(),
            debug_nodes: Vec::new(),
            attachment_kinds: Vec::new(),
            irregularities: Vec::new(),
            callees: Callees::default(),
            is_partial: false,
        }
    }
}

impl Module {
    /// The text of a name.
    #[inline]
    pub fn text(&self, name: NameId) -> NameRef<'_> {
        NameRef(&self.text[name.0.range()])
    }

    /// Stores the text of a name, for a block, a structure or the like.
    pub fn add_name(&mut self, text: impl AsRef<[u8]>) -> NameId {
        NameId(Span::push(&mut self.text, text.as_ref().iter().copied()))
    }

    /// A copy in which every function is only declared. All ids but those of instructions and blocks stay valid.
    pub fn without_bodies(&self) -> Self {
        let declared = |function: &Function| Function {
            blocks: Vec::new(),
            attachments: Vec::new(),
            arguments: function.arguments.clone(),
            is_unread: false,
            ..*function
        };
        Self {
            triple: self.triple.clone(),
            data_layout: self.data_layout.clone(),
            assembly: self.assembly.clone(),
            comdats: self.comdats.clone(),
            named_metadata: self.named_metadata.clone(),
            text: self.text.clone(),
            types: self.types.clone(),
            constants: self.constants.clone(),
            attributes: self.attributes.clone(),
            globals: self.globals.clone(),
            functions: self.functions.iter().map(declared).collect(),
            aliases: self.aliases.clone(),
            global_order: self.global_order.clone(),
            function_order: self.function_order.clone(),
            arguments: self.arguments.clone(),
            instructions: Vec::new(),
            metadata: self.metadata.clone(),
            tuple_operands: self.tuple_operands.clone(),
            debug_nodes: self.debug_nodes.clone(),
            attachment_kinds: self.attachment_kinds.clone(),
            irregularities: Vec::new(),
            callees: Callees::default(),
            is_partial: self.is_partial,
        }
    }

    /// What the reader stepped over, as LLVM does with a warning: unknown blocks, and bytes after the module.
    /// Microsoft's validator refuses a module that has any.
    pub fn irregularities(&self) -> &[BitcodeError] {
        &self.irregularities
    }
}

macro_rules! arenas {
    ($($id:ty => $item:ty, $arena:ident $(.$field:tt)? $(, $index_mut:ident)?;)*) => {$(
        impl Index<$id> for Module {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$arena[id.index()]$(.$field)?
            }
        }
        arenas!(@mutable $id => $item, $arena [$($field)?] $($index_mut)?);
    )*};
    (@mutable $id:ty => $item:ty, $arena:ident [$($field:tt)?]) => {};
    (@mutable $id:ty => $item:ty, $arena:ident [$($field:tt)?] $index_mut:ident) => {
        impl IndexMut<$id> for Module {
            #[inline]
            fn $index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$arena[id.index()]$(.$field)?
            }
        }
    };
}

arenas! {
    TypeId => Type, types;
    ConstantId => Constant, constants.1;
    AttributesId => Attributes, attributes;
    GlobalId => Global, globals, index_mut;
    FunctionId => Function, functions, index_mut;
    AliasId => Alias, aliases, index_mut;
    ArgumentId => Argument, arguments, index_mut;
    InstructionId => Instruction, instructions.instruction, index_mut;
}
