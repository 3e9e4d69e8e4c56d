//! The header's account of what each output depends on, from `dx.viewIdState`.

use dxschema_runtime::program::ShaderKind;

use super::comments::{Comments, comment};

/// The most scalars that a signature has.
const MAX_SCALARS: usize = 128;

/// For some inputs and some outputs, which of the latter depend on the view and on each of the former.
struct Table<'w> {
    from: &'static str,
    to: String,
    outputs: usize,
    /// `None` for a second table about the same outputs.
    on_view: Option<&'w [u32]>,
    on_inputs: &'w [u32],
}

/// What is left of the state, and whether it has masks for the view.
struct Words<'w>(&'w [u32], bool);

impl<'w> Words<'w> {
    fn scalars(&mut self) -> Option<usize> {
        self.0.split_off_first().map(|&count| count as usize).filter(|&count| count <= MAX_SCALARS)
    }

    fn masks(&mut self, count: usize, outputs: usize) -> Option<&'w [u32]> {
        self.0.split_off(..count * outputs.div_ceil(32))
    }

    fn table(&mut self, inputs: usize, to: String) -> Option<Table<'w>> {
        let outputs = self.scalars()?;
        let on_view = Some(self.masks(self.1.into(), outputs)?);
        Some(Table { from: "Inputs", to, outputs, on_view, on_inputs: self.masks(inputs, outputs)? })
    }
}

impl Comments {
    /// Adds nothing if the state is empty or cut short.
    pub(super) fn view_id_state(&mut self, state: &[u32], stage: ShaderKind, uses_view_id: bool) -> Option<()> {
        let mut words = Words(state, uses_view_id);
        let inputs = words.scalars()?;
        let mut tables: Vec<Table<'_>> = Vec::new();
        let mut counts = if stage == ShaderKind::GEOMETRY {
            for stream in 0..4 {
                tables.push(words.table(inputs, format!("Outputs for Stream {stream}"))?);
            }
            let counts = format!("outputs per stream: {}", set(tables.iter().map(|table| table.outputs)));
            tables.retain(|table| table.outputs > 0);
            counts
        } else {
            tables.push(words.table(inputs, "Outputs".to_owned())?);
            format!("outputs: {}", tables[0].outputs)
        };
        if stage == ShaderKind::DOMAIN {
            let (constants, outputs) = (words.scalars()?, tables[0].outputs);
            let on_inputs = words.masks(constants, outputs)?;
            tables.push(Table { from: "PCInputs", to: "Outputs".to_owned(), outputs, on_view: None, on_inputs });
            counts += &format!(", patchconst: {constants}");
        } else if stage == ShaderKind::HULL || stage == ShaderKind::MESH {
            let (to, counted) = if stage == ShaderKind::HULL {
                ("PCOutputs", "patchconst")
            } else {
                ("Primitive Outputs", "primitive outputs")
            };
            tables.push(words.table(inputs, to.to_owned())?);
            counts += &format!(", {counted}: {}", tables[1].outputs);
        }

        self.heading(format_args!("ViewId state:"));
        comment!(self, " Number of inputs: {inputs}, {counts}");
        for (table, mask) in tables.iter().filter_map(|table| Some((table, table.on_view?))) {
            comment!(
                self,
                " {} dependent on ViewId: {}",
                table.to,
                set((0..table.outputs).filter(|&bit| has(mask, bit)))
            );
        }
        for table in &tables {
            comment!(self, " {} contributing to computation of {}:", table.from, table.to);
            for output in 0..table.outputs {
                let masks = table.on_inputs.chunks(table.outputs.div_ceil(32)).enumerate();
                let mut sources = masks.filter(|(_, mask)| has(mask, output)).map(|(input, _)| input).peekable();
                if sources.peek().is_some() {
                    comment!(self, "   output {output} depends on inputs: {}", set(sources));
                }
            }
        }
        comment!(self);
        Some(())
    }
}

fn has(mask: &[u32], bit: usize) -> bool {
    mask.get(bit / 32).is_some_and(|word| word >> (bit % 32) & 1 != 0)
}

fn set(numbers: impl Iterator<Item = usize>) -> String {
    format!("{{ {} }}", numbers.map(|number| number.to_string()).collect::<Vec<String>>().join(", "))
}
