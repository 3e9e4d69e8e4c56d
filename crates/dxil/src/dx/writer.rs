//! Makes nodes from records, lists and tags.

use super::operands::{DxKindRef, DxOperand, DxShape};
use super::records::{NamedNode, Record};
use super::{Link, Reader, Result, Tag};
use crate::{Constant, MetadataId, Module, Type, TypeId, Value};

type Operands = Vec<Option<MetadataId>>;

/// Writes the `dx.*` metadata of a module as DXC spells it. Each method is the twin of the [`Reader`]'s.
///
/// ```
/// use dxschema_dxil::Module;
/// use dxschema_dxil::dx::Writer;
/// use dxschema_dxil::dx::records::{NamedNode, Version};
///
/// let (mut module, mut version) = (Module::default(), Version::default());
/// let mut writer = Writer::new(&mut module);
/// (version.major, version.minor) = (1, 6);
/// let link = writer.set_single(NamedNode::VERSION, &version);
/// writer.update(link, |version: &mut Version| version.minor += 2)?;
/// assert!(module.listing()?.contains("!0 = !{i32 1, i32 8}"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Writer<'m> {
    module: &'m mut Module,
}

impl<'m> Writer<'m> {
    /// A writer that adds to a module.
    pub fn new(module: &'m mut Module) -> Self {
        Self { module }
    }

    /// A reader of the module as it is now.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self.module)
    }

    /// Gives a named node these operands. Without any, it leaves the module.
    pub fn set_named(&mut self, name: NamedNode, links: impl IntoIterator<Item = Link>) {
        let Some(key) = name.key_name() else { return };
        let nodes: Vec<MetadataId> = links.into_iter().map(|link| self.node(link)).collect();
        if nodes.is_empty() {
            self.module.remove_named(key);
        } else {
            self.module.set_named(key, nodes);
        }
    }

    /// Makes a record the one operand of a named node, such as `dx.shaderModel`.
    pub fn set_single<R: Record>(&mut self, name: NamedNode, record: &R) -> Link {
        let link = self.record(record);
        self.set_named(name, [link]);
        link
    }

    /// Adds the node of a record.
    pub fn record<R: Record>(&mut self, record: &R) -> Link {
        self.run([record])
    }

    /// Adds a node in which records follow each other.
    pub fn run<'r, R: Record + 'r>(&mut self, records: impl IntoIterator<Item = &'r R>) -> Link {
        let mut operands = Operands::new();
        for record in records {
            self.push_row(&mut operands, R::CODE.operands(), &|index| record.operand(index));
        }
        self.link(operands)
    }

    /// Adds a list of nodes. An empty one is the null link.
    pub fn list(&mut self, links: impl IntoIterator<Item = Link>) -> Link {
        let operands = links.into_iter().map(|link| Some(self.node(link))).collect();
        self.link(operands)
    }

    /// Adds a list of tags. An empty one is the null link.
    pub fn tags<T: Tag>(&mut self, tags: impl IntoIterator<Item = T>) -> Link {
        let operands = tags.into_iter().flat_map(|tag| self.pair(&tag)).collect();
        self.link(operands)
    }

    /// Adds one tag whose operands follow it in its own node, as a subobject's do.
    pub fn variant<T: Tag>(&mut self, tag: &T) -> Link {
        let (number, _, row) = tag.row();
        let mut operands = vec![self.integer(TypeId::I32, number.into())];
        self.push_row(&mut operands, row, &|index| tag.get(index));
        self.link(operands)
    }

    /// Changes a record in its node. Operands that keep their value keep their spelling, and unknown ones stay.
    ///
    /// All that share the node see the change, and equal nodes of a module that was read are shared: an input and an
    /// output may be one node. To change only one, update a [`copy`](Self::copy) and link to that.
    pub fn update<R: Record>(&mut self, link: Link, change: impl FnOnce(&mut R)) -> Result<()> {
        let reader = self.reader();
        let (old, mut new): (R, R) = (reader.record(link)?, reader.record(link)?);
        let Some(node) = link.node else { return Ok(()) };
        change(&mut new);
        let mut operands = reader.operands(node.into()).to_vec();
        for (index, row) in R::CODE.operands().iter().enumerate() {
            let at = link.start as usize + index;
            match new.operand(index).filter(|&value| Some(value) != old.operand(index)) {
                Some(DxKindRef::Rest(&rest)) => _ = operands.splice(at.., self.operands(rest)),
                Some(value) => operands[at] = self.operand(row, value),
                None => {}
            }
        }
        self.module.set_tuple(node, operands);
        Ok(())
    }

    /// Adds a node with the operands of another.
    pub fn copy(&mut self, link: Link) -> Link {
        self.link(self.operands(link))
    }

    /// Adds a list like `tags`, with `tag` in the place of that of its kind, or else in the order of their numbers.
    pub fn with_tag<T: Tag>(&mut self, tags: Link, tag: &T) -> Link {
        let (number, mut operands) = (u64::from(tag.row().0), self.other_tags(tags, tag));
        let numbers = || self.reader().operands(tags).chunks(2).map(|pair| self.number(pair));
        let place = numbers().position(|own| own == Some(number));
        let place = place.or_else(|| numbers().position(|own| own > Some(number)));
        let at = place.map_or(operands.len(), |place| 2 * place);
        operands.splice(at..at, self.pair(tag));
        self.link(operands)
    }

    /// Adds a list like `tags`, without any tag of the kind of `tag`.
    pub fn without_tag<T: Tag>(&mut self, tags: Link, tag: &T) -> Link {
        self.link(self.other_tags(tags, tag))
    }

    fn other_tags<T: Tag>(&self, tags: Link, tag: &T) -> Operands {
        let pairs = self.reader().operands(tags).chunks(2);
        pairs.filter(|pair| self.number(pair) != Some(tag.row().0.into())).flatten().copied().collect()
    }

    fn number(&self, pair: &[Option<MetadataId>]) -> Option<u64> {
        self.module.unsigned(self.module.wrapped_value(pair[0]?)?)
    }

    fn pair<T: Tag>(&mut self, tag: &T) -> [Option<MetadataId>; 2] {
        let ((number, shape, row), mut operands) = (tag.row(), Operands::new());
        self.push_row(&mut operands, row, &|index| tag.get(index));
        let value = match (shape, &operands[..]) {
            (DxShape::BARE, &[value]) => value,
            _ => Some(self.module.add_tuple(operands)),
        };
        [self.integer(TypeId::I32, number.into()), value]
    }

    fn push_row<'v>(&mut self, to: &mut Operands, row: &[DxOperand], get: &dyn Fn(usize) -> Option<DxKindRef<'v>>) {
        for (operand, value) in row.iter().zip((0..).map_while(get)) {
            match value {
                DxKindRef::Rest(&rest) => to.extend(self.operands(rest)),
                value => to.push(self.operand(operand, value)),
            }
        }
    }

    fn operand(&mut self, row: &DxOperand, value: DxKindRef<'_>) -> Option<MetadataId> {
        let (ty, number): (TypeId, u64) = match value {
            DxKindRef::Flag(&flag) => (TypeId::I1, flag.into()),
            DxKindRef::Byte(&number) => (TypeId::I8, number.into()),
            DxKindRef::Number(&number) => (TypeId::I32, number.into()),
            DxKindRef::Wide(&number) => (TypeId::I64, number),
            DxKindRef::ShaderKind(kind) => (TypeId::I32, kind.0.into()),
            DxKindRef::ModuleFlags(flags) => (TypeId::I64, flags.0),
            DxKindRef::ComponentType(ty) => (TypeId::I32, ty.0.into()),
            DxKindRef::ResourceKind(kind) => (TypeId::I32, kind.0.into()),
            DxKindRef::TessellatorDomain(domain) => (TypeId::I32, domain.0.into()),
            DxKindRef::Float(&number) => return self.wrap(|module| module.add_float(number)),
            DxKindRef::Text(text) => return Some(self.module.add_string(&text.0)),
            DxKindRef::Function(&function) => return Some(self.module.wrap_value(function?)),
            DxKindRef::Constant(&constant) => return Some(self.module.wrap_value(constant)),
            DxKindRef::Type(&ty) => return self.wrap(|module| module.add_constant(ty, Constant::Undef)),
            DxKindRef::Grid(sizes) => return self.numbers(sizes),
            DxKindRef::Numbers(numbers) => return self.numbers(numbers),
            DxKindRef::Texts(texts) => {
                let texts: Operands = texts.iter().map(|text| Some(self.module.add_string(&text.0))).collect();
                return Some(self.module.add_tuple(texts));
            }
            DxKindRef::Bytes(bytes) => return self.array(TypeId::I8, bytes),
            DxKindRef::Words(words) => return self.array(TypeId::I32, words),
            DxKindRef::Node(&link) => return Some(self.node(link)),
            DxKindRef::NodeOrNull(&link) | DxKindRef::NodeIfRead(&link) | DxKindRef::Rest(&link) => {
                return link.node.map(|_| self.node(link));
            }
            DxKindRef::Ignored => return None,
        };
        self.integer(if row.is_word { TypeId::I32 } else { ty }, number)
    }

    fn wrap(&mut self, add: impl FnOnce(&mut Module) -> Value) -> Option<MetadataId> {
        let value = add(self.module);
        Some(self.module.wrap_value(value))
    }

    fn integer(&mut self, ty: TypeId, number: u64) -> Option<MetadataId> {
        self.wrap(|module| module.add_integer(ty, number as i64))
    }

    fn numbers(&mut self, numbers: &[u32]) -> Option<MetadataId> {
        let operands: Operands = numbers.iter().map(|&number| self.integer(TypeId::I32, number.into())).collect();
        Some(self.module.add_tuple(operands))
    }

    fn array<T: Copy + Into<u64>>(&mut self, element: TypeId, numbers: &[T]) -> Option<MetadataId> {
        let ty = self.module.add_type(Type::Array { length: numbers.len() as u64, element });
        let elements = numbers.iter().map(|&number| number.into()).collect();
        self.wrap(|module| module.add_constant(ty, Constant::Data { elements }))
    }

    fn operands(&self, link: Link) -> Operands {
        self.reader().operands(link).to_vec()
    }

    /// A node with just the operands behind a link.
    fn node(&mut self, link: Link) -> MetadataId {
        link.node.filter(|_| link.start == 0).unwrap_or_else(|| self.module.add_tuple(self.operands(link)))
    }

    fn link(&mut self, operands: Operands) -> Link {
        if operands.is_empty() { Link::default() } else { self.module.add_tuple(operands).into() }
    }
}
