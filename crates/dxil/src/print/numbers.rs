//! The numbers that a listing gives to whatever has no name.

use foldhash::HashMap;

use crate::model::Unique;
use crate::{Attribute, AttributesId, FunctionId, Instruction, MetadataId, Module, Place, TypeId, Value};

/// Numbers by index. What has a name, or is not in the module, has none.
#[derive(Default)]
pub(super) struct Slots(Vec<u32>);

impl Slots {
    const NONE: u32 = u32::MAX;

    fn new(count: usize) -> Self {
        Self(vec![Self::NONE; count])
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<u32> {
        self.0.get(index).copied().filter(|&number| number != Self::NONE)
    }

    #[inline]
    fn give(&mut self, index: usize, next: &mut u32) {
        self.0[index] = *next;
        *next += 1;
    }
}

#[derive(Default)]
pub(super) struct Numbers {
    pub unique: Unique,
    pub instructions: Slots,
    pub arguments: Slots,
    /// The blocks of each function.
    pub blocks: Vec<Slots>,
    pub globals: Slots,
    pub aliases: Slots,
    pub functions: Slots,
    pub structs: Slots,
    /// The structures that the listing defines, in its order.
    pub struct_order: Vec<TypeId>,
    pub nodes: Slots,
    pub node_order: Vec<MetadataId>,
    /// By list of attributes, the group of those that are about the function.
    pub groups: Slots,
    pub group_order: Vec<AttributesId>,
}

struct Numberer<'m> {
    module: &'m Module,
    numbers: Numbers,
    groups: HashMap<&'m [(Place, Attribute)], u32>,
    stack: Vec<MetadataId>,
}

impl Numbers {
    pub fn of(module: &Module) -> Self {
        let mut numbers = Self {
            unique: Unique::new(module),
            instructions: Slots::new(module.instructions.len()),
            arguments: Slots::new(module.arguments.len()),
            blocks: module.functions.iter().map(|function| Slots::new(function.blocks.len())).collect(),
            globals: Slots::new(module.globals.len()),
            aliases: Slots::new(module.aliases.len()),
            functions: Slots::new(module.functions.len()),
            structs: Slots::new(module.types.len()),
            struct_order: module.used_structs(),
            nodes: Slots::new(module.metadata.len()),
            node_order: Vec::with_capacity(module.metadata.len()),
            groups: Slots::new(module.attributes.len()),
            group_order: Vec::new(),
        };
        numbers.number_structs(module);
        numbers.number_globals(module);
        let mut numberer = Numberer { module, numbers, groups: HashMap::default(), stack: Vec::with_capacity(64) };
        module.named_metadata.iter().flat_map(|root| &root.nodes).for_each(|&node| numberer.node(node));
        module.functions().for_each(|function| numberer.group(module[function].attributes));
        module.functions().for_each(|function| numberer.function(function));
        numberer.numbers
    }

    fn number_structs(&mut self, module: &Module) {
        let is_named = |ty: TypeId| module[ty].name().map(|name| !name.is_empty());
        self.struct_order.retain(|&ty| is_named(ty).is_some());
        self.struct_order.sort_by_key(|&ty| is_named(ty));
        let mut next = 0;
        for &ty in self.struct_order.iter().take_while(|&&ty| is_named(ty) == Some(false)) {
            self.structs.give(ty.index(), &mut next);
        }
    }

    fn number_globals(&mut self, module: &Module) {
        let mut next = 0;
        module
            .globals()
            .filter(|&id| module.name(id).is_empty())
            .for_each(|id| self.globals.give(id.index(), &mut next));
        module
            .aliases()
            .filter(|&id| module.name(id).is_empty())
            .for_each(|id| self.aliases.give(id.index(), &mut next));
        module
            .functions()
            .filter(|&id| module.name(id).is_empty())
            .for_each(|id| self.functions.give(id.index(), &mut next));
    }
}

impl Numberer<'_> {
    fn function(&mut self, id: FunctionId) {
        let (module, mut next) = (self.module, 0);
        let function = &module[id];
        for argument in function.arguments().filter(|&argument| module[argument].name.is_empty()) {
            self.numbers.arguments.give(argument.index(), &mut next);
        }
        function.attachments.iter().for_each(|attachment| self.node(attachment.node));
        for (index, block) in function.blocks.iter().enumerate() {
            if block.name.is_empty() {
                self.numbers.blocks[id.index()].give(index, &mut next);
            }
            for instruction in &block.instructions {
                let placed = &module.instructions[instruction.index()];
                if placed.ty != TypeId::VOID && placed.name.is_empty() {
                    self.numbers.instructions.give(instruction.index(), &mut next);
                }
                if let Instruction::Call { attributes, arguments, .. }
                | Instruction::Invoke { attributes, arguments, .. } = &placed.instruction
                {
                    self.group(*attributes);
                    for argument in arguments {
                        if let Value::Metadata(node) = *argument {
                            self.node(node);
                        }
                    }
                }
                placed.location.into_iter().for_each(|node| self.node(node));
                placed.attachments.iter().for_each(|attachment| self.node(attachment.node));
            }
        }
    }

    #[inline]
    fn group(&mut self, list: AttributesId) {
        let numbers = &mut self.numbers;
        if list == AttributesId::default() || numbers.groups.get(list.index()).is_some() {
            return;
        }
        let group = self.module[list].group(Place::FUNCTION);
        if !group.is_empty() {
            numbers.groups.0[list.index()] = *self.groups.entry(group).or_insert_with(|| {
                numbers.group_order.push(list);
                numbers.group_order.len() as u32 - 1
            });
        }
    }

    /// Numbers a node, and then all that it leads to.
    fn node(&mut self, root: MetadataId) {
        let numbers = &mut self.numbers;
        self.stack.push(root);
        while let Some(id) = self.stack.pop() {
            if self.module.is_node(id)
                && let Some(id) = numbers.unique.get(id)
                && numbers.nodes.get(id.index()).is_none()
            {
                numbers.nodes.0[id.index()] = numbers.node_order.len() as u32;
                numbers.node_order.push(id);
                self.module.push_links(id, &mut self.stack);
            }
        }
    }
}
