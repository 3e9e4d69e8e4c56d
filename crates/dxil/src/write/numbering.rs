//! Finds what a module uses, and numbers it as its records will.

use crate::generated::instructions::OperandKindRef;
use crate::model::Unique;
use crate::{AttachmentKind, AttributesId, Constant, ConstantId, DebugNode, FunctionId, Instruction};
use crate::{InstructionId, MAX_NESTING, MetadataId, Module, TypeId, Value};

const NONE: u32 = u32::MAX;
/// Its parts are being numbered, or it waits for its place.
const WAITING: u32 = u32::MAX - 1;

/// The ids of one kind that are used, in the order of their numbers.
pub(super) struct Used<Id> {
    pub order: Vec<Id>,
    numbers: Vec<u32>,
}

impl<Id> Used<Id> {
    fn new(count: usize) -> Self {
        Self { order: Vec::with_capacity(count), numbers: vec![NONE; count] }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<u32> {
        Some(self.numbers[index]).filter(|&number| number < WAITING)
    }

    fn add(&mut self, id: Id, index: usize) {
        self.numbers[index] = self.order.len() as u32;
        self.order.push(id);
    }
}

pub(super) struct Numbering {
    pub unique: Unique,
    pub types: Used<TypeId>,
    pub attributes: Used<AttributesId>,
    /// The module's, and then those of the current function.
    pub metadata: Used<MetadataId>,
    /// The module's, and then those of the current function. They are numbered among the values.
    pub constants: Used<ConstantId>,
    /// Sorted, once the module has been walked.
    pub kinds: Vec<AttachmentKind>,
    /// The numbers of values, by the index of their ids.
    globals: Vec<u32>,
    functions: Vec<u32>,
    arguments: Vec<u32>,
    instructions: Vec<u32>,
    first_alias: u32,
    /// How many values have a number.
    pub value_count: u32,
    /// For each function, its operands that may need a number of the function's own, in order.
    operands: Vec<Vec<Value>>,
    /// The function that has listed each constant last.
    listed_by: Vec<Option<FunctionId>>,
    has_types: Vec<bool>,
    later_structs: Vec<TypeId>,
    stack: Vec<(MetadataId, bool)>,
}

/// What to go back to after a function.
pub(super) struct Mark {
    pub constants: usize,
    pub metadata: usize,
    /// The number of the function's first instruction.
    pub first_instruction: u32,
    value_count: u32,
}

/// The parts of a source location that bitcode stores in a record after the instruction.
pub(super) fn location(module: &Module, id: InstructionId) -> Option<(u32, u32, MetadataId, Option<MetadataId>)> {
    match *module.debug_node(module.location_node(id)?)? {
        DebugNode::Location { line, column, scope, inlined_at } => Some((line, column, scope?, inlined_at)),
        _ => None,
    }
}

impl Numbering {
    pub fn of(module: &Module) -> Self {
        let mut numbering = Self {
            unique: Unique::new(module),
            types: Used::new(module.types.len()),
            attributes: Used::new(module.attributes.len()),
            metadata: Used::new(module.metadata.len()),
            constants: Used::new(module.constants.len()),
            kinds: Vec::new(),
            globals: vec![NONE; module.globals.len()],
            functions: vec![NONE; module.functions.len()],
            arguments: vec![NONE; module.arguments.len()],
            instructions: vec![NONE; module.instructions.len()],
            first_alias: (module.globals().len() + module.functions().len()) as u32,
            value_count: 0,
            operands: vec![Vec::new(); module.functions.len()],
            listed_by: vec![None; module.constants.len()],
            has_types: vec![false; module.constants.len()],
            later_structs: Vec::new(),
            stack: Vec::with_capacity(64),
        };
        numbering.walk(module);
        numbering
    }

    fn next_value(&mut self) -> u32 {
        self.value_count += 1;
        self.value_count - 1
    }

    fn walk(&mut self, module: &Module) {
        for id in module.globals() {
            self.globals[id.index()] = self.next_value();
            self.ty(module, module.type_of(id));
        }
        for id in module.functions() {
            self.functions[id.index()] = self.next_value();
            self.ty(module, module.type_of(id));
            self.attribute_list(module[id].attributes);
        }
        self.value_count += module.aliases.len() as u32;
        module.aliases().for_each(|id| self.ty(module, module.type_of(id)));
        let initializers = module.globals().filter_map(|id| module[id].initializer);
        let constants = initializers.chain(module.aliases.iter().map(|alias| alias.target));
        constants
            .chain(module.functions().flat_map(|id| module[id].constants()))
            .for_each(|value| self.constant(module, value));
        module.named_metadata.iter().flat_map(|root| &root.nodes).for_each(|&node| self.node(module, node));
        module.functions().for_each(|id| self.survey(module, id));
        self.place_constants(module, 0);
        while let Some(ty) = self.later_structs.pop() {
            self.ty(module, ty);
        }
        self.kinds.sort_unstable();
        self.kinds.dedup();
    }

    /// Finds what a body needs the module to define: types, attributes and metadata.
    fn survey(&mut self, module: &Module, function: FunctionId) {
        for attachment in &module[function].attachments {
            self.kinds.push(attachment.kind);
            self.node(module, attachment.node);
        }
        module[function].instructions().for_each(|id| {
            self.ty(module, module.type_of(id));
            module[id].for_each_value(|value| match value {
                Value::Instruction(_) | Value::Function(_) => {}
                Value::Constant(id) if self.listed_by[id.index()] == Some(function) => {}
                _ => self.operand(module, function, value),
            });
            if let Instruction::Call { attributes, .. } | Instruction::Invoke { attributes, .. } = module[id] {
                self.attribute_list(attributes);
            }
            match location(module, id) {
                Some((_, _, scope, inlined_at)) => {
                    [Some(scope), inlined_at].into_iter().flatten().for_each(|node| self.node(module, node))
                }
                None => module.location_node(id).into_iter().for_each(|node| self.node(module, node)),
            }
            for attachment in module.attachments(id) {
                if self.kinds.last() != Some(&attachment.kind) {
                    self.kinds.push(attachment.kind);
                }
                self.node(module, attachment.node);
            }
        });
    }

    #[inline(never)]
    fn operand(&mut self, module: &Module, function: FunctionId, value: Value) {
        match value {
            Value::Constant(id) => {
                self.listed_by[id.index()] = Some(function);
                self.constant_types(module, id);
            }
            Value::Metadata(id) if !module.wrapped_value(id).is_some_and(Value::is_local) => self.node(module, id),
            Value::Metadata(_) | Value::Label(_) => self.ty(module, module.type_of(value)),
            _ => return,
        }
        self.operands[function.index()].push(value);
    }

    fn attribute_list(&mut self, list: AttributesId) {
        if list != AttributesId::default() && self.attributes.get(list.index()).is_none() {
            self.attributes.add(list, list.index());
        }
    }

    #[inline]
    fn ty(&mut self, module: &Module, ty: TypeId) {
        if self.types.numbers[ty.index()] == NONE {
            self.new_type(module, ty, 0);
        }
    }

    /// Parts come first. A named structure may come after its use, which ends both cycles and long chains.
    fn new_type(&mut self, module: &Module, ty: TypeId, depth: usize) {
        if module[ty].name().is_some() {
            if depth > MAX_NESTING {
                return self.later_structs.push(ty);
            }
            self.types.numbers[ty.index()] = WAITING;
        }
        for part in module[ty].parts() {
            if self.types.numbers[part.index()] == NONE {
                self.new_type(module, part, depth + 1);
            }
        }
        if self.types.get(ty.index()).is_none() {
            self.types.add(ty, ty.index());
        }
    }

    fn constant_types(&mut self, module: &Module, id: ConstantId) {
        if std::mem::replace(&mut self.has_types[id.index()], true) {
            return;
        }
        self.ty(module, module.type_of(id));
        module[id].for_each_value(|part| {
            if let Value::Constant(part) = part {
                self.constant_types(module, part);
            }
        });
        if let Constant::Expression { instruction } = &module[id] {
            for (_, operand) in instruction.operands() {
                if let OperandKindRef::Type(&ty) = operand {
                    self.ty(module, ty);
                }
            }
        }
    }

    /// Lists a constant after its parts. [`Self::place_constants`] numbers them.
    #[inline]
    fn constant(&mut self, module: &Module, value: Value) {
        if let Value::Constant(id) = value
            && self.constants.numbers[id.index()] == NONE
        {
            self.new_constant(module, id);
        }
    }

    fn new_constant(&mut self, module: &Module, id: ConstantId) {
        self.constants.numbers[id.index()] = WAITING;
        self.constant_types(module, id);
        module[id].for_each_value(|part| self.constant(module, part));
        self.constants.order.push(id);
    }

    /// Puts the constants without parts first, by type, since each change of type costs a record.
    fn place_constants(&mut self, module: &Module, start: usize) {
        let has_parts = |id: ConstantId| matches!(module[id], Constant::Aggregate { .. } | Constant::Expression { .. });
        let types = &self.types;
        self.constants.order[start..]
            .sort_by_key(|&id| if has_parts(id) { NONE } else { types.numbers[module.type_of(id).index()] });
        for index in start..self.constants.order.len() {
            self.constants.numbers[self.constants.order[index].index()] = self.next_value();
        }
    }

    /// Numbers metadata after all that it refers to, except in a cycle.
    #[inline]
    fn node(&mut self, module: &Module, root: MetadataId) {
        if let Some(root) = self.unique.get(root).filter(|root| self.metadata.numbers[root.index()] == NONE) {
            self.new_node(module, root);
        }
    }

    fn new_node(&mut self, module: &Module, root: MetadataId) {
        self.stack.push((root, false));
        while let Some((id, has_operands_done)) = self.stack.pop() {
            if has_operands_done {
                self.metadata.add(id, id.index());
            } else if self.metadata.numbers[id.index()] == NONE {
                self.metadata.numbers[id.index()] = WAITING;
                self.stack.push((id, true));
                let height = self.stack.len();
                module.for_each_operand(id, |operand| {
                    let operand =
                        self.unique.get(operand).filter(|operand| self.metadata.numbers[operand.index()] == NONE);
                    self.stack.extend(operand.map(|operand| (operand, false)));
                });
                self.stack[height..].reverse();
                module.wrapped_value(id).into_iter().for_each(|value| self.constant(module, value));
            }
        }
    }

    /// Numbers a function's arguments, constants, local metadata and instructions after the module's.
    pub fn enter(&mut self, module: &Module, function: FunctionId) -> Mark {
        let (constants, metadata, value_count) =
            (self.constants.order.len(), self.metadata.order.len(), self.value_count);
        module[function].arguments().for_each(|id| self.arguments[id.index()] = self.next_value());
        for value in std::mem::take(&mut self.operands[function.index()]) {
            match value {
                Value::Metadata(local) => self.node(module, local),
                _ => self.constant(module, value),
            }
        }
        self.place_constants(module, constants);
        let first_instruction = self.value_count;
        let results = module[function].instructions().filter(|&id| module.type_of(id) != TypeId::VOID);
        results.for_each(|id| self.instructions[id.index()] = self.next_value());
        Mark { constants, metadata, first_instruction, value_count }
    }

    pub fn leave(&mut self, mark: &Mark) {
        self.constants.order.drain(mark.constants..).for_each(|id| self.constants.numbers[id.index()] = NONE);
        self.metadata.order.drain(mark.metadata..).for_each(|id| self.metadata.numbers[id.index()] = NONE);
        self.value_count = mark.value_count;
    }

    /// Metadata and labels are no values to a record.
    #[inline(always)]
    pub fn value(&self, value: Value) -> u32 {
        // Nearly every operand is one of these two, and callers get just that much inlined.
        match value {
            Value::Instruction(id) => self.instructions[id.index()],
            Value::Constant(id) => self.constants.numbers[id.index()],
            other => self.any_value(other),
        }
    }

    #[inline(never)]
    fn any_value(&self, value: Value) -> u32 {
        match value {
            Value::Instruction(id) => self.instructions[id.index()],
            Value::Constant(id) => self.constants.numbers[id.index()],
            Value::Argument(id) => self.arguments[id.index()],
            Value::Global(id) => self.globals[id.index()],
            Value::Function(id) => self.functions[id.index()],
            Value::Alias(id) => self.first_alias + id.index() as u32,
            Value::Metadata(_) | Value::Label(_) => NONE,
        }
    }

    /// How far back a value is from the instruction with the number `here`, for a place where its type is known.
    #[inline(always)]
    pub fn relative(&self, value: Value, here: u32) -> u32 {
        here.wrapping_sub(if let Value::Metadata(id) = value { self.metadata_number(id) } else { self.value(value) })
    }

    pub fn metadata_number(&self, id: MetadataId) -> u32 {
        self.optional_metadata(Some(id)) - 1
    }

    /// The number of a type.
    #[inline]
    pub fn type_number(&self, ty: TypeId) -> u32 {
        self.types.numbers[ty.index()]
    }

    /// One more than the number of metadata, or 0 for null.
    #[inline]
    pub fn optional_metadata(&self, id: Option<MetadataId>) -> u32 {
        self.unique.get(id).and_then(|id| self.metadata.get(id.index())).map_or(0, |number| number + 1)
    }

    /// Lists count from 1.
    #[inline]
    pub fn attribute_number(&self, list: AttributesId) -> u32 {
        self.attributes.get(list.index()).map_or(0, |number| number + 1)
    }
}
