//! The builder. Each file adds the methods of one subject.

mod access;
mod address;
mod arithmetic;
mod atomics;
mod declare;
mod finish;
mod flow;
mod handles;
mod nodes;
mod open;
mod start;
mod transfer;

use std::collections::BTreeMap;

use dxschema_dxil::op::Emit;
use dxschema_dxil::operation::{Input, Operation, Request};
use dxschema_dxil::{Attachment, AttributeKind, FunctionId, Instruction, InstructionId, Module};
use dxschema_dxil::{Printer, TypeId, Value};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::{Error, ErrorKind, Result, Version};
use dxschema_shader::Shader;

pub use self::flow::Variable;
use self::nodes::Node;
use crate::annotations::Annotations;
use crate::code::{Block, Code, Cursor, Gap};
use crate::place::Place;
use crate::signature::Signature;
use crate::ssa::Slot;

/// Writes a shader's code at a cursor, and works out the rest.
///
/// An operand is a [`Value`] or a Rust literal, which takes the type that its place needs. A mistake is an error at the
/// call that makes it, after which the builder can go on. With [`Emit`] in scope, every DXIL operation is a method.
#[derive(Debug)]
pub struct Builder {
    module: Module,
    stage: ShaderKind,
    model: Version,
    native_16bit: bool,
    fast_math: bool,
    /// The shader that is being added to.
    original: Option<Shader>,

    code: Code,
    gap: Gap,
    function: FunctionId,
    /// Where code goes next in a hull shader's patch constant function.
    per_patch: Option<Cursor>,
    /// For each loop around the cursor, where `continue` and `break` go.
    loops: Vec<[Block; 2]>,
    variables: Vec<Slot>,

    signatures: [Signature; 3],
    /// The resources that the shader had, and those that it gains, each with its symbol.
    old_resources: Vec<Place>,
    new_resources: Vec<(Place, Value)>,
    /// For each class of resource, how many there are.
    resource_counts: [u32; 4],
    annotations: Annotations,
    /// The payload, and then the attributes.
    records: Vec<Place>,
    node: Node,
    /// The handles in each function's prologue, by class, space and register.
    handles: BTreeMap<(FunctionId, [u32; 3]), Value>,
    /// The marks that instructions have been given, each with its kind and its node.
    marks: Vec<(&'static str, Attachment)>,
}

impl Builder {
    /// The module so far, to look at values and instructions. Its functions get their blocks only at the end.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The module, to change the operands of an instruction or to add what the builder has no method for.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// Adds any instruction at the cursor. Jumps and branches have methods of their own.
    pub fn insert(&mut self, instruction: Instruction) -> Result<Value> {
        if instruction.names_blocks() {
            return Err(Error::invalid(
                "an instruction that names a block needs `jump`, `branch`, `switch` or a variable",
            ));
        }
        self.add_instruction(instruction).map(Value::from)
    }

    /// A literal as a constant of this type.
    pub fn constant(&mut self, ty: TypeId, literal: impl Into<Input>) -> Result<Value> {
        self.operand("literal", "constant", literal.into(), ty)
    }

    /// Lets the driver reorder the float arithmetic that follows, and assume that it meets no NaN or infinity, as in
    /// HLSL without `precise`. By default it is computed as written.
    pub fn set_fast_math(&mut self, is_fast: bool) {
        self.fast_math = is_fast;
    }

    #[inline]
    fn add_instruction(&mut self, instruction: Instruction) -> Result<InstructionId> {
        self.expect_open()?;
        if instruction.ends_block() && self.gap.before.is_some() {
            return Err(Error::invalid("code follows the cursor; `split` the block before you end it"));
        }
        let id = self.module.add_instruction(instruction)?;
        self.code.insert(self.gap, id);
        Ok(id)
    }

    fn expect_open(&self) -> Result<()> {
        if self.is_ended() {
            return Err(Error::invalid(format_args!("{} has ended; move the cursor to another", self.gap.block)));
        }
        Ok(())
    }

    /// Adds an instruction before all code of the cursor's function.
    fn add_to_prologue(&mut self, instruction: Instruction) -> Result<InstructionId> {
        let id = self.module.add_instruction(instruction)?;
        self.code.add_to_prologue(self.function, id);
        Ok(id)
    }

    fn emit_in_prologue(&mut self, call: impl Into<Request>) -> Result<Value> {
        let call = self.call(call.into())?;
        self.add_to_prologue(call).map(Value::from)
    }

    fn is_ended(&self) -> bool {
        self.gap.before.is_none() && self.code.previous(self.gap).is_some_and(|id| self.module[id].ends_block())
    }

    /// An input as a value of the type that the operand `name` of `user` needs.
    #[inline]
    fn operand(&mut self, name: &str, user: &str, input: Input, ty: TypeId) -> Result<Value> {
        input.to_value(&mut self.module, ty).ok_or_else(|| self.misfit(name, user, input, &self.type_name(ty)))
    }

    #[cold]
    fn misfit(&self, name: &str, user: &str, input: Input, wanted: &str) -> Error {
        let found = match input {
            Input::Value(value) => self.type_name(self.module.type_of(value)),
            Input::Bool(bit) => bit.to_string(),
            Input::Integer(number) => format!("the integer {number}"),
            Input::Float(number) => format!("the float {number:?}"),
            Input::Undef => "undef".into(),
        };
        Error::invalid(format_args!("`{name}` of `{user}` is {found}, but must be {wanted}"))
    }

    fn type_name(&self, ty: TypeId) -> String {
        Printer::new(&self.module).ty(ty)
    }

    /// Puts a mark such as `dx.precise` on an instruction.
    fn mark(&mut self, id: InstructionId, name: &'static str) {
        let module = &mut self.module;
        let known = self.marks.iter().find(|(own, _)| *own == name).map(|&(_, mark)| mark);
        let Attachment { kind, node } = known.unwrap_or_else(|| {
            let one = module.add_integer(TypeId::I32, 1);
            let one = module.wrap_value(one);
            let mark = Attachment { kind: module.attachment_kind(name), node: module.add_tuple([Some(one)]) };
            self.marks.push((name, mark));
            mark
        });
        module.attach(id, kind, Some(node));
    }

    /// A call to an operation that the shader's model and stage have.
    fn call(&mut self, request: Request) -> Result<Instruction> {
        self.expect_operation(request.operation())?;
        self.module.call_operation(request).map_err(|error| Error::wrap(ErrorKind::Invalid, error))
    }

    fn expect_operation(&self, operation: Operation) -> Result<()> {
        if let Some(first) = operation.model().filter(|&first| self.model < first) {
            return Err(Error::invalid(format_args!("`{operation}` needs shader model {first}, not {}", self.model)));
        }
        if !operation.stages().is_empty() && !operation.stages().contains(&self.stage) {
            return Err(Error::invalid(format_args!("the stage {} has no `{operation}`", self.stage)));
        }
        if self.stage == ShaderKind::NODE { self.node.expect_operation(operation) } else { Ok(()) }
    }

    fn emit_request(&mut self, request: &Request) -> Result<Value> {
        self.expect_operation(request.operation())?;
        self.expect_open()?;
        let id = self.module.add_operation(request).map_err(|error| Error::wrap(ErrorKind::Invalid, error))?;
        self.code.insert(self.gap, id);
        // A driver could fuse it with its neighbours.
        let is_pure = || request.operation().attribute() == Some(AttributeKind::READ_NONE);
        if !self.fast_math && self.is_float_arithmetic(id) && is_pure() {
            self.mark(id, "dx.precise");
        }
        Ok(id.into())
    }

    /// Whether a call computes a float from floats.
    fn is_float_arithmetic(&self, id: InstructionId) -> bool {
        let is_float = |value: Value| self.module[self.module.type_of(value)].is_float();
        let operands = self.module[id].as_call().and_then(|(_, arguments)| arguments.get(1..));
        is_float(id.into()) && operands.is_some_and(|operands| operands.iter().all(|&it| is_float(it)))
    }
}

impl Emit for Builder {
    type Error = Error;

    fn emit(&mut self, call: impl Into<Request>) -> Result<Value> {
        self.emit_request(&call.into())
    }
}
