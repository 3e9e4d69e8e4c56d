//! Copies types and metadata from one module into another that has no code.

use std::collections::HashMap;

use dxschema_dxil::{Constant, FunctionId, MAX_NESTING, Metadata, MetadataId, Module, Type, TypeId, Value};
use dxschema_runtime::{Error, Result};

/// Structs, functions and variables that both modules have are told by their names.
pub(super) struct Importer<'a> {
    from: &'a Module,
    to: &'a mut Module,
    structs: HashMap<Vec<u8>, TypeId>,
    symbols: HashMap<Vec<u8>, Value>,
    types: HashMap<TypeId, TypeId>,
    values: HashMap<Value, Value>,
    nodes: HashMap<MetadataId, MetadataId>,
}

impl<'a> Importer<'a> {
    pub fn new(from: &'a Module, to: &'a mut Module) -> Self {
        let structs = to.types().filter_map(|ty| Some((to.text(to[ty].name()?).0.to_vec(), ty))).collect();
        let symbols = to.functions().map(Value::from).chain(to.globals().map(Value::from));
        let symbols = symbols.map(|symbol| (to.name(symbol).0.to_vec(), symbol)).collect();
        let (types, values, nodes) = Default::default();
        Self { from, to, structs, symbols, types, values, nodes }
    }

    /// Replaces the named node `key`, or removes it if the other module has none.
    pub fn named(&mut self, key: &str) -> Result<()> {
        match self.from.named(key) {
            Some(named) => {
                let nodes = named.nodes.iter().map(|&node| self.node(node, 0)).collect::<Result<Vec<_>>>()?;
                self.to.set_named(key, nodes);
            }
            None => _ = self.to.remove_named(key),
        }
        Ok(())
    }

    /// Copies a tuple, but takes the operands at the places `kept` from `own`, which is already here.
    pub fn tuple_over(&mut self, tuple: MetadataId, own: Option<MetadataId>, kept: &[usize]) -> Result<()> {
        let mut operands = Vec::new();
        for (at, operand) in self.from.tuple(tuple).unwrap_or_default().iter().enumerate() {
            let own = own.filter(|_| kept.contains(&at)).and_then(|own| self.to.tuple(own)?.get(at).copied());
            operands.push(own.map_or_else(|| operand.map(|node| self.node(node, 0)).transpose(), Ok)?);
        }
        self.nodes.insert(tuple, self.to.add_tuple(operands));
        Ok(())
    }

    /// The function of that name, which is declared if there is none.
    pub fn function(&mut self, function: FunctionId) -> Result<Value> {
        let (name, ty) = (self.from.name(function).0, self.ty(self.from[function].ty())?);
        let known = self.symbols.get(name).copied();
        Ok(known.unwrap_or_else(|| self.to.declare_function(name, ty, Default::default()).into()))
    }

    /// Equal types of either module give the same one here.
    pub fn ty(&mut self, id: TypeId) -> Result<TypeId> {
        if let Some(&known) = self.types.get(&id) {
            return Ok(known);
        }
        let mut ty = self.from[id].clone();
        match &mut ty {
            Type::Pointer { pointee: one, .. }
            | Type::Array { element: one, .. }
            | Type::Vector { element: one, .. } => {
                *one = self.ty(*one)?;
            }
            Type::Struct { members, .. } => *members = self.each(members)?,
            Type::Function { result, parameters, .. } => {
                (*result, *parameters) = (self.ty(*result)?, self.each(parameters)?)
            }
            _ => {}
        }
        let imported = match ty.name() {
            Some(name) => self.named_struct(self.from.text(name).0, ty),
            None => self.to.add_type(ty),
        };
        self.types.insert(id, imported);
        Ok(imported)
    }

    fn each(&mut self, types: &[TypeId]) -> Result<Vec<TypeId>> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    /// As in LLVM, a struct whose name is taken by another gets a number.
    fn named_struct(&mut self, wanted: &[u8], mut ty: Type) -> TypeId {
        let (mut name, mut number) = (wanted.to_vec(), 0);
        while let Some(&known) = self.structs.get(&name) {
            if self.to[known].parts().eq(ty.parts()) {
                return known;
            }
            name = [wanted, format!(".{number}").as_bytes()].concat();
            number += 1;
        }
        if let Type::Struct { name: own, .. } | Type::Opaque { name: own } = &mut ty {
            *own = Some(self.to.add_name(&name));
        }
        *self.structs.entry(name).or_insert(self.to.add_type(ty))
    }

    /// A copy of some metadata that lies `depth` tuples deep.
    pub fn node(&mut self, id: MetadataId, depth: usize) -> Result<MetadataId> {
        if let Some(&known) = self.nodes.get(&id) {
            return Ok(known);
        }
        let imported = match self.from.metadata(id) {
            Metadata::String(text) => self.to.add_string(text.0),
            Metadata::Value(value) => {
                let value = self.value(value)?;
                self.to.wrap_value(value)
            }
            Metadata::Tuple(operands) if depth < MAX_NESTING => {
                let operands =
                    operands.iter().map(|operand| operand.map(|node| self.node(node, depth + 1)).transpose());
                let operands = operands.collect::<Result<Vec<_>>>()?;
                self.to.add_tuple(operands)
            }
            _ => return Err(Error::unsupported("an entry point's metadata has a cycle, or debug information")),
        };
        self.nodes.insert(id, imported);
        Ok(imported)
    }

    fn value(&mut self, value: Value) -> Result<Value> {
        if let Some(&known) = self.values.get(&value) {
            return Ok(known);
        }
        let ty = self.ty(self.from.type_of(value))?;
        let constant = match (value, self.from.constant(value)) {
            (Value::Function(function), _) => return self.function(function),
            (_, Some(Constant::Aggregate { elements })) => {
                Constant::Aggregate { elements: elements.iter().map(|&it| self.value(it)).collect::<Result<_>>()? }
            }
            // Of a resource's variable, reflection needs only the type.
            (_, None | Some(Constant::Expression { .. } | Constant::BlockAddress { .. })) => Constant::Undef,
            (_, Some(plain)) => plain.clone(),
        };
        let imported = self.to.add_constant(ty, constant);
        self.values.insert(value, imported);
        Ok(imported)
    }
}
