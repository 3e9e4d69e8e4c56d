//! The body of a function: its blocks, and the names and numbers of its values.

use foldhash::HashMap;

use super::attributes::Owner;
use super::lexer::{Kind, Name, Token};
use super::tokens::similar_name;
use super::{ParseError, Parser, Result, mistake};
use crate::model::Argument;
use crate::{ArgumentId, Block, BlockId, Constant, FunctionId, InstructionId, Opcode, TypeId, Value};

#[derive(Default)]
pub(super) struct LocalNames<'t> {
    /// The function whose body is open.
    pub function: Option<FunctionId>,
    /// Values and labels share their numbers and names. Each comes with where it is defined.
    numbered: Vec<(Value, usize)>,
    named: HashMap<Name<'t>, (Value, usize)>,
    /// The uses of values that are defined later. Until the body ends, an argument past the real ones stands in for each.
    forwards: Vec<Token<'t>>,
    /// The uses of labels. Until the body ends, a block's id is an index into this.
    labels: Vec<Token<'t>>,
    /// The instructions that have either.
    users: Vec<InstructionId>,
    /// The blocks of all functions, for the constants that take their address.
    all_blocks: Vec<(FunctionId, Name<'t>, BlockId)>,
    /// The function and label of each such constant. Until the end, its block's id is an index into this.
    addresses: Vec<(Token<'t>, Token<'t>)>,
}

impl<'t> LocalNames<'t> {
    #[inline]
    fn get(&self, token: Token<'t>) -> Option<(Value, usize)> {
        match token.name() {
            Name::Number(number) => self.numbered.get(number as usize).copied(),
            name => self.named.get(&name).copied(),
        }
    }
}

impl<'t> Parser<'t> {
    /// A use of a value or label of the function, with this type.
    #[inline]
    pub(super) fn local(&mut self, token: Token<'t>, ty: TypeId) -> Result<Value> {
        let Some(function) = self.locals.function else {
            return Err(mistake!(token.span(), "`{}` can only be used inside a function", token.shown()));
        };
        if ty == TypeId::LABEL {
            return Ok(Value::Label(self.label_use(token)));
        }
        match self.locals.get(token) {
            Some((value, _)) if self.module.type_of(value) == ty => Ok(value),
            Some((value, definition)) => Err(self.wrong_use(token, ty, self.module.type_of(value), definition)),
            None => {
                self.locals.forwards.push(token);
                self.module.arguments.push(Argument { name: Default::default(), ty, function, index: 0 });
                Ok(ArgumentId::new(self.module.arguments.len() - 1).into())
            }
        }
    }

    /// `%name`, as a block.
    pub(super) fn label(&mut self) -> Result<BlockId> {
        self.take(Kind::Local, "a block such as `%1`").map(|token| self.label_use(token))
    }

    fn label_use(&mut self, token: Token<'t>) -> BlockId {
        self.locals.labels.push(token);
        BlockId::new(self.locals.labels.len() - 1)
    }

    /// Gives a value the name in `token`, or else the next number.
    fn define_local(&mut self, value: Value, token: Option<Token<'t>>, start: usize) -> Result<Name<'t>> {
        let next = self.locals.numbered.len() as u32;
        let name = token.map(|token| if token.kind == Kind::Label { Name::Text(token.bytes()) } else { token.name() });
        match token.zip(name) {
            Some((token, Name::Text(text))) if !text.is_empty() => {
                let name = self.module.add_name(&text);
                self.module.give_name(value, name);
                if let (Value::Label(block), Some(function)) = (value, self.locals.function) {
                    self.module[function][block].name = name;
                }
                match self.locals.named.insert(Name::Text(text.clone()), (value, start)) {
                    Some((_, earlier)) => Err(self.redefinition(token, earlier)),
                    None => Ok(Name::Text(text)),
                }
            }
            Some((token, Name::Number(number))) if number != next => {
                let help =
                    "numbers run through a function's values and blocks without gaps; a name such as `%new` needs none";
                Err(mistake!(token.span(), "the next number is `%{next}`, not `{}`", token.shown())
                    .with_help(help.to_owned()))
            }
            _ => {
                self.locals.numbered.push((value, start));
                Ok(Name::Number(next))
            }
        }
    }

    /// `names` has the index and name of each parameter that has one.
    pub(super) fn body(&mut self, function: FunctionId, names: &[(usize, Token<'t>)]) -> Result<()> {
        while self.token.kind == Kind::MetadataName {
            self.attachment()?.put(&mut self.module[function].attachments, Vec::insert);
        }
        let (start, first_item, mut names) = (self.token.start, self.module.metadata.len(), names.iter().peekable());
        self.expect(b'{')?;
        self.locals.function = Some(function);
        self.module.add_arguments(function);
        for (index, argument) in self.module[function].arguments().enumerate() {
            self.define_local(
                argument.into(),
                names.next_if(|(own, _)| *own == index).map(|&(_, token)| token),
                start,
            )?;
        }
        self.block(function)?;
        while !self.accept(b'}') {
            if self.token.is("uselistorder") { self.skip_use_list_order()? } else { self.block(function)? }
        }
        self.resolve_locals(first_item)?;
        let locals = &mut self.locals;
        (locals.function, locals.named) = (None, HashMap::default());
        locals.numbered.clear();
        Ok(())
    }

    fn block(&mut self, function: FunctionId) -> Result<()> {
        let (id, start) = (BlockId::new(self.module[function].blocks.len()), self.token.start);
        self.module[function].blocks.push(Block::default());
        let label = (self.token.kind == Kind::Label).then(|| self.advance());
        let name = self.define_local(Value::Label(id), label, start)?;
        self.locals.all_blocks.push((function, name, id));
        let first = self.module.instructions.len();
        while !self.statement()? {}
        self.module[function][id].instructions =
            (first..self.module.instructions.len()).map(InstructionId::new).collect();
        Ok(())
    }

    /// An instruction with its name and attachments. Says whether it ends its block.
    fn statement(&mut self) -> Result<bool> {
        let (start, uses) = (self.token.start, self.locals.forwards.len() + self.locals.labels.len());
        let name = (self.token.kind == Kind::Local).then(|| self.advance());
        if name.is_some() {
            self.expect(b'=')?;
        }
        let code: Opcode = self.opcode().ok_or_else(|| self.no_instruction())?;
        let (instruction, ty) = self.instruction(code, code.listing())?;
        let id = self.module.place(instruction, ty);
        if self.locals.forwards.len() + self.locals.labels.len() > uses {
            self.locals.users.push(id);
        }
        if !self.groups.of_last_call.is_empty() {
            let groups = std::mem::take(&mut self.groups.of_last_call);
            self.await_groups(Owner::Call(id), groups);
        }
        while self.accept(b',') {
            let attachment = self.attachment()?;
            self.module.attach(id, attachment.kind, Some(attachment.node));
        }
        match name {
            Some(name) if ty == TypeId::VOID => {
                return Err(mistake!(name.span(), "this instruction gives no value to name"));
            }
            _ if ty == TypeId::VOID => {}
            _ => _ = self.define_local(id.into(), name, start)?,
        }
        Ok(code.ends_block())
    }

    fn no_instruction(&self) -> ParseError {
        let help = match self.token.kind {
            Kind::Label | Kind::Punctuation(b'}') => {
                Some("a block must end with an instruction such as `ret` or `br`".to_owned())
            }
            _ => dxschema_diagnostic::did_you_mean(self.token.text, super::instructions::first_words()),
        };
        self.unexpected("an instruction").with_help(help)
    }

    /// What a use refers to, now that the whole body is known.
    fn defined_local(&self, token: Token<'t>, ty: TypeId) -> Result<Value> {
        match self.locals.get(token) {
            Some((value, _)) if self.module.type_of(value) == ty => Ok(value),
            Some((value, definition)) => Err(self.wrong_use(token, ty, self.module.type_of(value), definition)),
            None => {
                let help = similar_name(token, self.locals.named.keys());
                Err(mistake!(token.span(), "`{}` is never defined in this function", token.shown()).with_help(help))
            }
        }
    }

    fn defined_block(&self, token: Token<'t>) -> Result<BlockId> {
        match self.defined_local(token, TypeId::LABEL)? {
            Value::Label(block) => Ok(block),
            _ => Err(mistake!(token.span(), "`{}` is an argument, and not a block", token.shown())),
        }
    }

    fn resolve_locals(&mut self, first_item: usize) -> Result<()> {
        let (forwards, labels) = (std::mem::take(&mut self.locals.forwards), std::mem::take(&mut self.locals.labels));
        let first = self.module.arguments.len() - forwards.len();
        let value = |(&token, stand_in): (&Token<'t>, &Argument)| self.defined_local(token, stand_in.ty);
        let values: Vec<_> = forwards.iter().zip(&self.module.arguments[first..]).map(value).collect::<Result<_>>()?;
        let labels: Vec<_> = labels.into_iter().map(|token| self.defined_block(token)).collect::<Result<_>>()?;
        let real = |block: &mut BlockId| *block = labels[block.index()];
        let users = std::mem::take(&mut self.locals.users);
        for &user in &users {
            self.module[user].for_each_block_mut(real);
            self.module[user].for_each_value_mut(|value| {
                if let Value::Label(block) = value {
                    real(block);
                }
            });
        }
        if !values.is_empty() {
            self.module.replace_stand_ins(first, &users, first_item, |index| values[index]);
        }
        Ok(())
    }

    pub(super) fn block_address(&mut self) -> Result<Value> {
        self.advance();
        let address = self.in_parentheses(|parser| {
            let function = parser.take(Kind::Global, "a function")?;
            parser.expect(b',')?;
            Ok((function, parser.take(Kind::Local, "a block")?))
        })?;
        self.locals.addresses.push(address);
        let (block, ty) = (BlockId::new(self.locals.addresses.len() - 1), self.module.pointer_type(TypeId::I8, 0));
        Ok(self.module.add_constant(ty, Constant::BlockAddress { function: FunctionId::default(), block }))
    }

    pub(super) fn finish_block_addresses(&mut self) -> Result<()> {
        if self.locals.addresses.is_empty() {
            return Ok(());
        }
        let blocks: HashMap<_, _> =
            self.locals.all_blocks.iter().map(|(function, name, id)| ((*function, name), *id)).collect();
        let address = |&(function, label): &(Token<'t>, Token<'t>)| {
            let Some(Value::Function(function)) = self.known_global(function) else {
                return Err(mistake!(function.span(), "`{}` is no function", function.shown()));
            };
            let block = blocks.get(&(function, &label.name())).copied().filter(|block| block.index() > 0);
            let block =
                block.ok_or_else(|| mistake!(label.span(), "the function has no such block after its first"))?;
            Ok(Constant::BlockAddress { function, block })
        };
        let addresses: Vec<_> = self.locals.addresses.iter().map(address).collect::<Result<_>>()?;
        for (_, constant) in self.module.constants.change_all() {
            if let Constant::BlockAddress { block, .. } = *constant {
                *constant = addresses[block.index()].clone();
            }
        }
        Ok(())
    }
}
