//! Global variables, functions and their blocks.

use super::{AliasId, ArgumentId, Attachment, AttributesId, BlockId, FunctionId, GlobalId, InstructionId, Module};
use super::{NameId, Type, TypeId, Value};
use crate::generated::qualifiers::{Convention, DllStorage, Linkage, Selection, ThreadLocal, Visibility};

/// What global variables, functions and aliases have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// See [`Module::name`].
    pub name: NameId,
    /// Who can see it.
    pub linkage: Linkage,
    /// Whether other binaries can see and replace it.
    pub visibility: Visibility,
    /// Whether it crosses the border of a DLL.
    pub dll_storage: DllStorage,
    /// Whether each thread has its own copy.
    pub thread_local: ThreadLocal,
    /// Whether only its content matters, and not its address.
    pub unnamed_address: bool,
    /// In bytes, or 0 for its type's own.
    pub alignment: u32,
    /// Where a linker puts it.
    pub section: NameId,
    /// An index into [`Module::comdats`].
    pub comdat: Option<u32>,
}

/// A group of symbols that a linker keeps or drops together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comdat {
    /// Its name.
    pub name: NameId,
    /// Which of those with that name is kept.
    pub selection: Selection,
}

/// A global variable: a resource, group-shared memory or a table of constants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    /// Its name, linkage and alignment.
    pub symbol: Symbol,
    /// Whether it never changes.
    pub is_constant: bool,
    /// Whether something outside the module may change it before the module runs.
    pub externally_initialized: bool,
    /// The constant that it starts as. A declaration has none.
    pub initializer: Option<Value>,
    pub(crate) ty: TypeId,
    pub(crate) address_space: u32,
    pub(crate) pointer: TypeId,
}

impl Global {
    /// The type of what it holds. As a value it is a pointer to that.
    pub const fn ty(&self) -> TypeId {
        self.ty
    }

    /// Which memory it is in. Group-shared memory is 3.
    pub const fn address_space(&self) -> u32 {
        self.address_space
    }
}

/// Another name for a global variable or function. DXIL has no use for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    /// Its name and linkage.
    pub symbol: Symbol,
    /// What it stands for.
    pub target: Value,
    pub(crate) ty: TypeId,
}

/// A function, or the declaration of one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function {
    /// Its name and linkage.
    pub symbol: Symbol,
    /// How it is called.
    pub convention: Convention,
    /// Its attributes, and those of its parameters and result.
    pub attributes: AttributesId,
    /// Its body, starting with the entry block. A [`BlockId`] is an index into this.
    pub blocks: Vec<Block>,
    /// Its metadata, sorted by kind.
    pub attachments: Vec<Attachment>,
    /// The name of its garbage collector.
    pub collector: NameId,
    /// Data before its code.
    pub prefix: Option<Value>,
    /// Data at the start of its code.
    pub prologue: Option<Value>,
    /// What handles its exceptions.
    pub personality: Option<Value>,
    pub(crate) ty: TypeId,
    pub(crate) pointer: TypeId,
    pub(crate) arguments: std::ops::Range<u32>,
    /// It has a body, which was not read.
    pub(crate) is_unread: bool,
}

/// A parameter of a function, as its body sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// See [`Module::name`].
    pub name: NameId,
    /// Its type.
    pub ty: TypeId,
    /// Its function.
    pub function: FunctionId,
    /// Its place among the parameters, from 0.
    pub index: u32,
}

/// A basic block. A damaged module can have one that is empty, or does not end in a terminator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Its label, if that is not a number.
    pub name: NameId,
    /// Its instructions, in order.
    pub instructions: Vec<InstructionId>,
    /// For each jump to it, last first, where a listing's `preds` shows it. It counts only while its length fits.
    pub(crate) use_order: Vec<u32>,
}

impl Function {
    /// Its signature, a [`Type::Function`]. As a value it is a pointer to that.
    pub const fn ty(&self) -> TypeId {
        self.ty
    }

    /// Whether it has a body, even if [`Module::read_declarations`] left that out.
    pub fn is_defined(&self) -> bool {
        self.is_unread || !self.blocks.is_empty()
    }

    /// Its arguments. A declaration has none.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = ArgumentId> + Clone + use<> {
        self.arguments.clone().map(|index| ArgumentId::new(index as usize))
    }

    /// The ids of its blocks.
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + Clone + use<> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    /// Its instructions, block after block.
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = InstructionId> + Clone {
        self.blocks.iter().flat_map(|block| block.instructions.iter().copied())
    }

    /// Its prefix, prologue and personality, as far as it has them.
    pub fn constants(&self) -> impl Iterator<Item = Value> + use<> {
        [self.prefix, self.prologue, self.personality].into_iter().flatten()
    }
}

impl std::ops::Index<BlockId> for Function {
    type Output = Block;

    #[inline]
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl std::ops::IndexMut<BlockId> for Function {
    #[inline]
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.index()]
    }
}

impl Module {
    /// The global variables, in order.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = GlobalId> + ExactSizeIterator + Clone {
        self.global_order.iter().copied()
    }

    /// The functions, declared or defined, in order.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = FunctionId> + ExactSizeIterator + Clone {
        self.function_order.iter().copied()
    }

    /// The aliases, in order.
    pub fn aliases(&self) -> impl ExactSizeIterator<Item = AliasId> + Clone + use<> {
        (0..self.aliases.len()).map(AliasId::new)
    }

    /// One more than the highest [`GlobalId::index`], for sizing a table.
    pub fn global_count(&self) -> usize {
        self.globals.len()
    }

    /// One more than the highest [`FunctionId::index`], for sizing a table.
    pub fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// One more than the highest [`ArgumentId::index`], for sizing a table.
    pub fn argument_count(&self) -> usize {
        self.arguments.len()
    }

    /// Searches for the function with this name.
    pub fn function(&self, name: impl AsRef<[u8]>) -> Option<FunctionId> {
        self.functions().find(|&id| self.name(id).0 == name.as_ref())
    }

    /// Searches for the global variable with this name.
    pub fn global(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.globals().find(|&id| self.name(id).0 == name.as_ref())
    }

    /// The types of a function's result and parameters.
    pub fn signature(&self, function: FunctionId) -> (TypeId, &[TypeId]) {
        match &self[self[function].ty] {
            Type::Function { result, parameters, .. } => (*result, parameters),
            _ => (TypeId::VOID, &[]),
        }
    }

    /// Adds an external global variable without an initializer.
    pub fn add_global(&mut self, name: impl AsRef<[u8]>, ty: TypeId, address_space: u32) -> GlobalId {
        let pointer = self.pointer_type(ty, address_space);
        let id = self.new_global(ty, address_space, pointer);
        self.set_name(id, name);
        self.global_order.push(id);
        id
    }

    /// The function with this name. If there is none, it is declared with the given [`Type::Function`].
    pub fn declare_function(&mut self, name: impl AsRef<[u8]>, ty: TypeId, attributes: AttributesId) -> FunctionId {
        self.function(&name).unwrap_or_else(|| {
            let pointer = self.pointer_type(ty, 0);
            let id = self.new_function(ty, pointer);
            self[id].attributes = attributes;
            self.set_name(id, name);
            self.give_intrinsic_attributes(id);
            self.function_order.push(id);
            id
        })
    }

    /// Adds an empty block to the end of a function. The first one gives a declaration a body and arguments.
    pub fn add_block(&mut self, function: FunctionId) -> BlockId {
        if self[function].arguments.is_empty() {
            self.add_arguments(function);
        }
        self[function].blocks.push(Block::default());
        BlockId::new(self[function].blocks.len() - 1)
    }

    /// A global variable that is not yet in the module's order.
    pub(crate) fn new_global(&mut self, ty: TypeId, address_space: u32, pointer: TypeId) -> GlobalId {
        self.globals.push(Global {
            symbol: Symbol::default(),
            is_constant: false,
            externally_initialized: false,
            initializer: None,
            ty,
            address_space,
            pointer,
        });
        GlobalId::new(self.globals.len() - 1)
    }

    /// A function that is not yet in the module's order.
    pub(crate) fn new_function(&mut self, ty: TypeId, pointer: TypeId) -> FunctionId {
        self.functions.push(Function { ty, pointer, ..Function::default() });
        FunctionId::new(self.functions.len() - 1)
    }

    pub(crate) fn add_arguments(&mut self, function: FunctionId) {
        let start = self.arguments.len() as u32;
        if let Type::Function { parameters, .. } = &self.types[self[function].ty.index()] {
            let argument = |(&ty, index)| Argument { name: NameId::default(), ty, function, index };
            self.arguments.extend(parameters.iter().zip(0..).map(argument));
        }
        self[function].arguments = start..self.arguments.len() as u32;
    }
}
