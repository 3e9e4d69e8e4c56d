//! The block of one function: its basic blocks, instructions and their source locations.

use super::Reader;
use super::fields::Fields;
use super::instructions::Context;
use crate::bitstream::{BlockInfo, Cursor, MAX_RECORDS, Next, Record, Result, malformed};
use crate::generated::bitcode::BlockCode;
use crate::generated::instructions::{BodyCode, Opcode, Stored};
use crate::model::EXPLICIT_ALLOCATION;
use crate::{Block, CastOperator, DebugNode, FunctionId, Indices, Instruction, InstructionId, MetadataId, Ordering};
use crate::{Type, TypeId, Value};

/// How far a body has been read.
struct Progress {
    function: FunctionId,
    /// The block that instructions go to.
    block: usize,
    /// The index of the function's first instruction, and of the block's.
    first: usize,
    block_start: usize,
    location: Option<MetadataId>,
}

impl Reader {
    pub(super) fn read_body(
        &mut self,
        function: FunctionId,
        cursor: &mut Cursor<'_>,
        info: Option<&BlockInfo>,
        record: &mut Record,
    ) -> Result<()> {
        let (module_values, first_item, first) =
            (self.values.len(), self.module.metadata.len(), self.module.instructions.len());
        (self.function, self.block_count) = (Some(function), 0);
        self.module[function].is_unread = false;
        self.module.add_arguments(function);
        // Arguments take no bits of a body, so they need a limit of their own.
        if self.module.arguments.len() > MAX_RECORDS {
            return Err(malformed!(Limit: cursor.position(), "the functions have more than {MAX_RECORDS} arguments"));
        }
        self.values.extend(self.module[function].arguments().map(|id| (id.into(), self.module[id].ty)));
        let mut progress = Progress { function, block: 0, first, block_start: first, location: None };
        loop {
            let extent = match cursor.next(record)? {
                Next::Record => {
                    self.read_body_record(record, &mut progress, cursor.left())?;
                    continue;
                }
                Next::Block(extent) => extent,
                Next::End => break,
            };
            let mut nested = cursor.open(extent, info);
            match extent.code {
                BlockCode::CONSTANTS => self.read_constants(&mut nested, record)?,
                BlockCode::SYMBOL_TABLE => self.read_symbols(&mut nested, record)?,
                BlockCode::METADATA_ATTACHMENTS => self.read_attachments(first, &mut nested, record)?,
                BlockCode::METADATA => {
                    self.read_metadata(&mut nested, record)?;
                    self.finish_metadata()?;
                }
                BlockCode::USE_LISTS => self.read_use_lists(&mut nested, record)?,
                _ => {
                    self.skip_unknown(cursor, extent)?;
                    continue;
                }
            }
            cursor.resume_after(&nested);
        }
        if progress.block < self.block_count {
            self.end_block(&mut progress);
        }
        self.resolve_forwards(first_item)?;
        self.values.truncate(module_values);
        self.metadata.locals.clear();
        Ok(())
    }

    #[inline]
    fn read_body_record(&mut self, record: &mut Record, progress: &mut Progress, bits_left: usize) -> Result<()> {
        let forwards = self.forwards.len();
        let mut context = Context::default();
        let mut code = Opcode(record.code);
        let is_common = matches!(code, Opcode::CALL | Opcode::BINARY | Opcode::EXTRACT_VALUE);
        if code == Opcode::BRANCH && record.operands.len() == 1 {
            code = Opcode::JUMP;
        } else if !is_common && (!code.is_known() || code.record().is_some()) {
            match self.read_other_record(record, progress, bits_left, &mut context)? {
                Some(newer) => code = newer,
                None => return Ok(()),
            }
        }
        let gives_only_old_value = code == Opcode::COMPARE_EXCHANGE && complete_exchange(record);
        let mut fields = Fields::of(record);
        let mut instruction = self.read_instruction(code, &mut fields, &mut context)?;
        if !matches!(
            code,
            Opcode::BINARY | Opcode::RESUME | Opcode::UNREACHABLE | Opcode::VARIABLE_ARGUMENT | Opcode::LANDING_PAD
        ) {
            fields.finish()?;
        }
        if !is_common {
            self.upgrade(&mut instruction, record, &context)?;
        }
        let ty = match context.result {
            Some(ty) => ty,
            None => self.result_type(&instruction, record.bit)?,
        };
        if progress.block >= self.block_count {
            return Err(malformed!(record.bit, "an instruction follows the function's last block"));
        }
        let mut placed = (self.module.place(instruction, ty), ty);
        if self.forwards.len() > forwards {
            self.forward_users.push(placed.0);
        }
        if code.ends_block() {
            self.end_block(progress);
        } else if gives_only_old_value {
            let extract = Instruction::ExtractValue { aggregate: placed.0.into(), indices: Indices::from_slice(&[0]) };
            placed.1 = self.result_type(&extract, record.bit)?;
            placed.0 = self.module.place(extract, placed.1);
        } else if code == Opcode::CAST {
            placed.0 = self.split_address_space_cast(placed.0);
        }
        if placed.1 != TypeId::VOID {
            self.values.push((placed.0.into(), placed.1));
        }
        Ok(())
    }

    fn end_block(&mut self, progress: &mut Progress) {
        let end = self.module.instructions.len();
        let instructions = (progress.block_start..end).map(InstructionId::new).collect();
        self.module[progress.function].blocks[progress.block].instructions = instructions;
        (progress.block, progress.block_start) = (progress.block + 1, end);
    }

    /// Handles a record that is no `Opcode`. For an older form of one, it says how to read the record as that.
    fn read_other_record(
        &mut self,
        record: &mut Record,
        progress: &mut Progress,
        bits_left: usize,
        context: &mut Context,
    ) -> Result<Option<Opcode>> {
        let (code, bit) = (BodyCode(record.code), record.bit);
        match code {
            BodyCode::DECLARE_BLOCKS => {
                let [count] = record.first("the number of blocks")?;
                // Each block should hold an instruction, and so some bits. All functions draw on the same.
                self.declared_blocks = self.declared_blocks.saturating_add(count);
                if count == 0
                    || self.block_count > 0
                    || self.declared_blocks > MAX_RECORDS.min((bit + bits_left) / 2) as u64
                {
                    return Err(malformed!(bit, "a function cannot declare {count} blocks here"));
                }
                self.block_count = count as usize;
                self.module[progress.function].blocks = vec![Block::default(); self.block_count];
            }
            BodyCode::LOCATION | BodyCode::SAME_LOCATION => {
                if code == BodyCode::LOCATION {
                    progress.location = self.read_location(record)?;
                }
                let Some(last) = self.module.instructions[progress.first..].last_mut() else {
                    return Err(malformed!(bit, "a source location comes before the first instruction"));
                };
                last.location = progress.location;
            }
            BodyCode::OLD_ELEMENT_POINTER | BodyCode::OLD_IN_BOUNDS_ELEMENT_POINTER => context.start = 2,
            BodyCode::OLD_SELECT => context.differs = Some((2, Stored::CONDITION)),
            BodyCode::OLD_STORE | BodyCode::OLD_ATOMIC_STORE | BodyCode::OLD_COMPARE_EXCHANGE => {
                context.differs = Some((1, Stored::INSIDE));
            }
            BodyCode::OLD_LANDING_PAD => {
                let mut fields = Fields::of(record);
                let (_, (personality, _)) = (fields.next()?, self.any_value(&mut fields)?);
                let own = self.module[progress.function].personality.get_or_insert(personality);
                if *own != personality || !personality.is_constant() {
                    return Err(malformed!(bit, "a function's landing pads must share one constant personality"));
                }
                record.operands.remove(1);
            }
            BodyCode::OLD_COMPARE => {}
            _ => return Err(malformed!(bit, "{} is not the code of an instruction", code.0)),
        }
        Ok(code.becomes())
    }

    fn read_location(&mut self, record: &Record) -> Result<Option<MetadataId>> {
        let [line, column, scope, inlined_at] = record.first("a source location")?;
        let node =
            |number: u64| (number as u32).checked_sub(1).map(|number| self.defined_node(number.into(), record.bit));
        let (scope, inlined_at) = (node(scope).transpose()?, node(inlined_at).transpose()?);
        let column = u16::try_from(column as u32).unwrap_or(0).into();
        Ok(scope
            .map(|_| self.module.add_debug_node(DebugNode::Location { line: line as u32, column, scope, inlined_at })))
    }

    /// Fills in what an older record leaves out, and checks what `result_type` does not.
    fn upgrade(&self, instruction: &mut Instruction, record: &Record, context: &Context) -> Result<()> {
        match instruction {
            Instruction::ElementPointer { in_bounds, ty, .. } if context.start > 0 => {
                *in_bounds = BodyCode(record.code) == BodyCode::OLD_IN_BOUNDS_ELEMENT_POINTER;
                *ty = self.pointee(context.first.unwrap_or_default());
            }
            Instruction::Allocate { ty, .. } => {
                if record.operands.last().is_some_and(|stored| stored & EXPLICIT_ALLOCATION == 0) {
                    *ty = self.module[*ty].pointee().unwrap_or_default();
                }
                if !self.module[*ty].is_pointee() {
                    return Err(malformed!(record.bit, "an `alloca` cannot have this type"));
                }
            }
            _ if !instruction.has_valid_ordering() => {
                return Err(malformed!(
                    record.bit,
                    "`{}` cannot have this ordering or alignment",
                    instruction.mnemonic()
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// LLVM reads a `bitcast` to another address space as two casts, through an integer. Returns the last.
    fn split_address_space_cast(&mut self, cast: InstructionId) -> InstructionId {
        let module = &mut self.module;
        let Instruction::Cast { value, to, operator: CastOperator::BITCAST } = module[cast] else { return cast };
        match (&module[module.type_of(value)], &module[to]) {
            (Type::Pointer { address_space: from, .. }, Type::Pointer { address_space, .. })
                if from != address_space => {}
            _ => return cast,
        }
        module[cast] = Instruction::Cast { value, to: TypeId::I64, operator: CastOperator::POINTER_TO_INTEGER };
        module.instructions[cast.index()].ty = TypeId::I64;
        module.place(Instruction::Cast { value: Value::from(cast), to, operator: CastOperator::INTEGER_TO_POINTER }, to)
    }
}

/// Adds the operands that an older `cmpxchg` lacks, and says whether it is one. Those give no flag beside the value.
fn complete_exchange(record: &mut Record) -> bool {
    if let [_, _, _, _, ordering, _] = record.operands[..] {
        record.operands.push(Ordering(ordering as u32).on_failure().0.into());
    }
    let is_old = record.operands.len() == 7;
    record.operands.extend(is_old.then_some(0));
    is_old
}
