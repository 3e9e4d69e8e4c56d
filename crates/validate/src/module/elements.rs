//! One signature element, as DXC understands it.

use dxschema_layout::varyings::Semantic;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{Interpretation, SemanticKind, SignatureKind, SignaturePoint};
use dxschema_runtime::shader_models::ShaderModel;
use dxschema_runtime::stages::PrimitiveTopology;
use dxschema_runtime::{Finding, Record, Severity};

use super::entries::topology;
use crate::generated::signature_rules::{self as rules, ListedElement};
use dxschema_reflect::derived::signature::indices;
use dxschema_reflect::elements::Element;
use dxschema_reflect::metadata::{Entry, Metadata};

/// An element with what it means in its place.
pub(super) struct Listed<'a> {
    pub stored: &'a Element,
    /// The semantic. Whatever is stored, a system value has the name of its kind.
    pub name: &'a [u8],
    pub point: Option<SignaturePoint>,
    pub facts: ListedElement,
}

impl<'a> Listed<'a> {
    pub fn new(metadata: &Metadata, entry: &Entry, signature: SignatureKind, stored: &'a Element) -> Self {
        let point = match SignaturePoint::of(entry.point.stage, signature) {
            // A geometry shader lists this parameter of its own among the inputs of its vertices.
            Some(SignaturePoint::GSV_IN) if stored.kind == SemanticKind::PRIMITIVE_ID => Some(SignaturePoint::GS_IN),
            point => point,
        };
        let meaning = point
            .map_or(Interpretation::NOT_AVAILABLE, |at| stored.kind.interpretation(at, ShaderModel::NEWEST.version()));
        let kind =
            point.map_or(SemanticKind::INVALID, |point| stored.kind.stored_at(point, ShaderModel::NEWEST.version()));
        let before_nul = stored.name.as_bytes().split(|&byte| byte == 0).next().unwrap_or_default();
        let name = kind.hlsl_name().map_or(before_nul, str::as_bytes);
        let domain = entry.point.tessellation.as_ref().map(|state| state.domain).unwrap_or_default();
        let factor_rows =
            if kind == SemanticKind::TESS_FACTOR { domain.edge_factors() } else { domain.inside_factors() };
        let row = stored.start_row.unwrap_or(u32::MAX);
        let facts = ListedElement {
            stage: entry.point.stage,
            signature,
            kind,
            meaning,
            name_length: name.len() as u32,
            component_type: stored.component_type,
            interpolation: stored.interpolation,
            rows: stored.rows,
            columns: stored.columns.into(),
            row: row as i32,
            column: stored.start_column.map_or(-1, |column| (column as i8).into()),
            index: stored.indices.first().copied().unwrap_or(0),
            last_index: kind.last_index().unwrap_or(u32::MAX),
            factor_rows: factor_rows.map(u32::from),
            stream: stored.stream,
            has_register: stored.start_column.is_some(),
            indices_are_rows: indices(stored).iter().zip(0..).all(|(&index, at)| index == row.wrapping_add(at)),
            in_geometry_module: metadata.kind == ShaderKind::GEOMETRY,
            emits_points: topology(&entry.point) == PrimitiveTopology::POINT_LIST,
            ..ListedElement::default()
        };
        Self { stored, name, point, facts }
    }

    /// What is wrong with it alone. Each message follows the element's name.
    pub fn check(&self, metadata: &Metadata) -> Vec<Finding> {
        let mut findings = self.facts.check();
        findings.extend(self.wrong_type());
        if !findings.is_empty() {
            return findings;
        }
        let kind = self.facts.kind;
        if kind != SemanticKind::ARBITRARY {
            if self.stored.name.to_str().and_then(Semantic::parse).map(Semantic::kind) != Some(kind) {
                let message = format!("is stored under the name `{:.64}`", self.stored.name);
                findings.push(rules::SIGNATURE_SEMANTIC_MISNAMED.finding(message));
            }
            let model = metadata.shader_model;
            if self.point.is_some_and(|point| kind.interpretation(point, model) == Interpretation::NOT_AVAILABLE) {
                let message = format!("is not available here in shader model {model}");
                findings.push(rules::SIGNATURE_SEMANTIC_LATER_MODEL.finding(message));
            }
        }
        findings
    }

    /// What no producer would store, although dxv lets it pass. The messages name the element themselves.
    pub fn oddities(&self) -> impl Iterator<Item = Finding> {
        self.stored.check().into_iter().map(|mut finding| {
            finding.severity = Severity::Warning;
            finding
        })
    }

    fn wrong_type(&self) -> Option<Finding> {
        let ListedElement { kind, component_type, columns, .. } = self.facts;
        let wanted = kind.value_type()?;
        // These have rules of their own for their width.
        let is_any_width =
            matches!(kind, SemanticKind::BARYCENTRICS | SemanticKind::TESS_FACTOR | SemanticKind::INSIDE_TESS_FACTOR);
        let has_width = is_any_width || wanted.width().is_none_or(|width| u32::from(width) == columns);
        (!has_width || !wanted.components().contains(&component_type)).then(|| {
            let wanted = wanted.description().unwrap_or_default();
            rules::SIGNATURE_ELEMENT_TYPE.finding(format!("is {columns} x {component_type}, but must be {wanted}"))
        })
    }
}
