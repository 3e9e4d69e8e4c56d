//! The comments that DXC puts after an instruction: its source location, its variable, or its DXIL operation.

use dxschema_diagnostic::printable;
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::{ResourceKind, SamplerFeedbackType};

use super::text::Text;
use crate::model::Placed;
use crate::operation::{Call, ResourceProperties, ResourceTraits};
use crate::{DebugNode, MAX_NESTING, MetadataId, Value, op};

impl Text<'_> {
    #[inline]
    pub fn comments(&mut self, placed: &Placed) {
        let module = self.module;
        let call = placed.instruction.as_call().map(|(callee, arguments)| (module.name(callee).0, arguments));
        if let Some(
            (b"llvm.dbg.declare", &[_, variable, expression]) | (b"llvm.dbg.value", &[_, _, variable, expression]),
        ) = call
        {
            self.variable(variable, expression);
        } else if let Some(&DebugNode::Location { line: line @ 1.., column, .. }) =
            placed.location.and_then(|id| module.debug_node(id))
        {
            self.slot(" ; line:", Some(line));
            self.slot(" col:", Some(column));
        }
        if let Some(call) = Call::of(module, &placed.instruction) {
            self.operation(call);
        }
    }

    fn variable(&mut self, variable: Value, expression: Value) {
        let module = self.module;
        let (Value::Metadata(variable), Value::Metadata(expression)) = (variable, expression) else { return };
        let (Some(&DebugNode::LocalVariable { name, scope, .. }), Some(DebugNode::Expression { .. })) =
            (module.debug_node(variable), module.debug_node(expression))
        else {
            return;
        };
        self.source_name(" ; var:", name);
        self.put(" ");
        self.node(expression);
        let outer = |node: &&DebugNode| module.debug_node(node.field("scope")?);
        let mut scopes = std::iter::successors(scope.and_then(|id| module.debug_node(id)), outer).take(MAX_NESTING * 8);
        if let Some(&DebugNode::Subprogram { name, .. }) =
            scopes.find(|scope| matches!(scope, DebugNode::Subprogram { .. }))
        {
            self.source_name(" func:", name);
        }
    }

    /// DXC prints these as they are. Here what would end the comment or steer a terminal is escaped.
    fn source_name(&mut self, label: &str, name: Option<MetadataId>) {
        let name =
            name.and_then(|id| self.module.string(id)).filter(|_| !self.is_full()).map_or(&[][..], |name| name.0);
        [label, "\"", &printable(&String::from_utf8_lossy(name)), "\""].into_iter().for_each(|piece| self.put(piece));
    }

    fn operation(&mut self, call: Call<'_>) {
        let operation = call.operation;
        let Some(name) = operation.name() else { return self.slot("  ; invalid DXIL opcode #", Some(operation.0)) };
        self.put("  ; ");
        self.put(name);
        self.put("(");
        for (index, operand) in operation.operands().iter().enumerate() {
            if index > 0 {
                self.put(",");
            }
            self.put(operand.name);
        }
        self.put(")");
        if let Some(op::AnnotateHandle { props, .. }) = call.view()
            && props.is_constant()
        {
            self.put("  resource: ");
            self.resource(ResourceProperties::of(self.module, props).unwrap_or_default());
        }
    }

    fn resource(&mut self, properties: ResourceProperties) {
        let (kind, traits) = (properties.kind(), properties.traits());
        let has = |flag| traits.contains(ResourceTraits::WRITABLE | flag);
        let name = kind.name().unwrap_or_default();
        let pieces = match kind {
            ResourceKind::SAMPLER if traits.contains(ResourceTraits::COUNTS_OR_COMPARES) => {
                ["SamplerComparisonState", "", ""]
            }
            ResourceKind::SAMPLER => ["SamplerState", "", ""],
            ResourceKind::CBUFFER | ResourceKind::RT_ACCELERATION_STRUCTURE => [name, "", ""],
            ResourceKind::TBUFFER if !traits.contains(ResourceTraits::WRITABLE) => [name, "", ""],
            _ if kind.is_feedback() => {
                let detail = SamplerFeedbackType(properties.detail()).name();
                [name, "<", detail.unwrap_or("<invalid sampler feedback type>")]
            }
            _ if kind.is_typed() || matches!(kind, ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER) => [
                if has(ResourceTraits::GLOBALLY_COHERENT) { "globallycoherent " } else { "" },
                if has(ResourceTraits::REORDER_COHERENT) { "reordercoherent " } else { "" },
                match (traits.contains(ResourceTraits::WRITABLE), has(ResourceTraits::RASTERIZER_ORDERED)) {
                    (_, true) => "ROV",
                    (true, _) => "RW",
                    _ => "",
                },
            ],
            _ => ["<invalid resource properties>", "", ""],
        };
        pieces.into_iter().for_each(|piece| self.put(piece));
        match kind {
            ResourceKind::RAW_BUFFER => self.put("ByteAddressBuffer"),
            ResourceKind::STRUCTURED_BUFFER => {
                self.slot("StructuredBuffer<stride=", Some(properties.detail()));
                self.put(if has(ResourceTraits::COUNTS_OR_COMPARES) { ", counter>" } else { ">" });
            }
            _ if kind.is_feedback() => self.put(">"),
            _ if kind.is_typed() => {
                self.put(name);
                self.put("<");
                if properties.components() > 1 {
                    self.number(properties.components());
                    self.put("x");
                }
                // DXC's disassembler knows no later type.
                let is_named = |ty: &ComponentType| (ComponentType::I1..=ComponentType::UNORM_F64).contains(ty);
                let component = Some(properties.component_type()).filter(is_named).and_then(ComponentType::name);
                self.put(component.unwrap_or("<invalid CompType>"));
                self.put(">");
            }
            _ => {}
        }
    }
}
