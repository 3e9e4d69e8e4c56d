//! One node of debug information: its tag, its numbers and the kinds of what it refers to.

use dxschema_diagnostic::one_of;

use super::DebugInfo;
use crate::generated::debug_links::{NodeKinds, NodeLink, NodeShape};
use crate::verify::At;
use crate::{DebugCode, DebugFlag, DebugNode, DwarfOperation, DwarfTag as Tag, Metadata, MetadataId, Type, Value};

const DERIVED_TAGS: [Tag; 11] = [
    Tag::TYPEDEF,
    Tag::POINTER_TYPE,
    Tag::PTR_TO_MEMBER_TYPE,
    Tag::REFERENCE_TYPE,
    Tag::RVALUE_REFERENCE_TYPE,
    Tag::CONST_TYPE,
    Tag::VOLATILE_TYPE,
    Tag::RESTRICT_TYPE,
    Tag::MEMBER,
    Tag::INHERITANCE,
    Tag::FRIEND,
];
const COMPOSITE_TAGS: [Tag; 6] = [
    Tag::ARRAY_TYPE,
    Tag::STRUCTURE_TYPE,
    Tag::UNION_TYPE,
    Tag::ENUMERATION_TYPE,
    Tag::SUBROUTINE_TYPE,
    Tag::CLASS_TYPE,
];
const TEMPLATE_TAGS: [Tag; 3] =
    [Tag::TEMPLATE_VALUE_PARAMETER, Tag::GNU_TEMPLATE_TEMPLATE_PARAM, Tag::GNU_TEMPLATE_PARAMETER_PACK];

impl DebugInfo<'_, '_> {
    pub(super) fn node(&mut self, node: &DebugNode) {
        for link in node.code().references() {
            self.link(node, link);
        }
        match *node {
            DebugNode::DerivedType { tag, extra_data: Some(class), .. } if Tag(tag) == Tag::PTR_TO_MEMBER_TYPE => {
                self.expect(node, "extra_data", Some(class), NodeKinds::TYPE | NodeKinds::IDENTIFIER);
            }
            DebugNode::Subprogram { function: Some(function), .. } => {
                if let Some(Value::Function(function)) = self.module.wrapped_value(function) {
                    self.described.insert(function);
                }
            }
            _ => {}
        }
        if let Some((tag, allowed)) = tags(node).filter(|(tag, allowed)| !allowed.contains(tag)) {
            let keyword = |tag: &Tag| tag.keyword_name().map_or_else(|| tag.0.to_string(), str::to_owned);
            self.bad_node(
                node,
                &format!("has the tag {}, but needs {}", keyword(&tag), one_of(allowed.iter().map(keyword))),
            );
        }
        if let Some(problem) = self.problem(node) {
            self.bad_node(node, problem);
        }
    }

    pub(super) fn kinds(&self, id: Option<MetadataId>) -> NodeKinds {
        let module = self.module;
        let Some(id) = id else { return NodeKinds::NULL };
        match module.metadata(id) {
            Metadata::Tuple(_) => NodeKinds::TUPLE,
            Metadata::String(text) if !text.is_empty() => NodeKinds::IDENTIFIER,
            Metadata::Value(Value::Function(_)) => NodeKinds::FUNCTION_ADDRESS,
            Metadata::Value(value) if value.is_constant() => match module[module.type_of(value)].pointee() {
                Some(ty) if matches!(module[ty], Type::Function { .. }) => {
                    NodeKinds::FUNCTION_ADDRESS | NodeKinds::DATA
                }
                _ => NodeKinds::DATA,
            },
            Metadata::Debug(&DebugNode::CompositeType { tag, .. }) if Tag(tag) == Tag::ENUMERATION_TYPE => {
                DebugCode::COMPOSITE_TYPE.kinds() | NodeKinds::ENUMERATION
            }
            Metadata::Debug(node) => node.code().kinds(),
            _ => NodeKinds::empty(),
        }
    }

    fn link(&mut self, node: &DebugNode, link: &NodeLink) {
        let target = node.field(link.name);
        if target.is_some() || link.needed {
            self.expect(node, link.name, target, if link.each.is_empty() { link.to } else { NodeKinds::TUPLE });
        }
        let unseen = target.filter(|&list| !link.each.is_empty() && self.checked_lists.insert((list, link.each)));
        for &element in unseen.and_then(|list| self.module.tuple(list)).unwrap_or_default() {
            self.expect(node, link.name, element, link.each);
        }
    }

    fn expect(&self, node: &DebugNode, field: &str, target: Option<MetadataId>, kinds: NodeKinds) {
        if !self.kinds(target).intersects(kinds) {
            let label = node.code().fields().iter().find(|own| own.name == field).and_then(|own| own.label);
            let expected = one_of(kinds.iter().filter_map(NodeKinds::phrase));
            self.bad_node(node, &format!("needs {expected} in `{}`", label.unwrap_or(field)));
        }
    }

    fn problem(&self, node: &DebugNode) -> Option<&'static str> {
        let module = self.module;
        let is_blank =
            |text: Option<MetadataId>| text.and_then(|id| module.string(id)).is_none_or(|text| text.is_empty());
        let lacks_name =
            |file: Option<MetadataId>| is_blank(file.and_then(|id| module.debug_node(id)?.field("filename")));
        let is_definition =
            |id| matches!(module.debug_node(id), Some(DebugNode::Subprogram { is_definition: true, .. }));
        let references = DebugFlag::L_VALUE_REFERENCE.0 | DebugFlag::R_VALUE_REFERENCE.0;
        Some(match *node {
            DebugNode::Generic { tag: 0, .. } => "needs a tag",
            DebugNode::Subrange { count: ..-1, .. } => "needs a count of at least -1",
            DebugNode::CompositeType { tag, file, .. }
                if [Tag::UNION_TYPE, Tag::CLASS_TYPE].contains(&Tag(tag)) && lacks_name(file) =>
            {
                "needs a file with a name"
            }
            DebugNode::CompileUnit { file, .. } if lacks_name(file) => "needs a file with a name",
            DebugNode::CompositeType { flags, .. }
            | DebugNode::SubroutineType { flags, .. }
            | DebugNode::Subprogram { flags, .. }
                if flags & references == references =>
            {
                "cannot be both an lvalue and an rvalue reference"
            }
            DebugNode::Subprogram { declaration: Some(id), .. } if is_definition(id) => {
                "has a definition in `declaration`"
            }
            DebugNode::LexicalBlock { line: 0, column: 1.., .. } => "has a column, but no line",
            DebugNode::Module { name, .. } | DebugNode::GlobalVariable { name, .. } if is_blank(name) => "needs a name",
            DebugNode::Expression { ref steps } if !DwarfOperation::are_valid(steps) => {
                "may only dereference and add, and end in a piece, each with its numbers"
            }
            _ => return None,
        })
    }

    fn bad_node(&self, node: &DebugNode, problem: &str) {
        let name = node.field("name").and_then(|name| self.module.string(name)).map(|name| format!(" `{name}`"));
        let keyword = node.code().keyword_name().unwrap_or_default();
        self.invalid(At::Module, format!("the `!{keyword}`{} {problem}", name.unwrap_or_default()));
    }
}

/// The tag of a node that stores one, and those that it may have.
fn tags(node: &DebugNode) -> Option<(Tag, &'static [Tag])> {
    Some(match *node {
        DebugNode::BasicType { tag, .. } => (Tag(tag), &[Tag::BASE_TYPE, Tag::UNSPECIFIED_TYPE]),
        DebugNode::DerivedType { tag, .. } => (Tag(tag), &DERIVED_TAGS),
        DebugNode::CompositeType { tag, .. } => (Tag(tag), &COMPOSITE_TAGS),
        DebugNode::TemplateValue { tag, .. } => (Tag(tag), &TEMPLATE_TAGS),
        DebugNode::LocalVariable { tag, .. } => (Tag(tag), &[Tag::AUTO_VARIABLE, Tag::ARG_VARIABLE]),
        DebugNode::ImportedEntity { tag, .. } => (Tag(tag), &[Tag::IMPORTED_MODULE, Tag::IMPORTED_DECLARATION]),
        _ => return None,
    })
}
