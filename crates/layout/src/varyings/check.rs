//! What DXC's validator demands of a signature, however it was packed.

use super::error::LONGEST_SEMANTIC;
use super::grid::{Block, Grid};
use super::place::CLIP_CULL_ROWS;
use super::{COLUMNS, Element, Error, Options, Problem, Start};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::semantics::{InterpolationMode, Interpretation, SemanticKind, SignaturePoint};
use dxschema_runtime::stages::TessellatorDomain;
use dxschema_runtime::support::any_case;

/// Judges elements that already have their places, such as those of a compiled shader.
#[derive(Clone)]
pub struct Checker {
    options: Options,
    grid: Grid,
    /// A bit for each row that holds a clip or cull distance.
    distance_rows: u64,
}

impl Checker {
    /// A checker for one signature, or for one stream of a geometry shader's output.
    pub const fn new(options: Options) -> Self {
        Self { options, grid: Grid::EMPTY, distance_rows: 0 }
    }

    /// Takes an element's registers, or says why it cannot be where it is. Nothing else about it is judged.
    pub const fn place<'a>(&mut self, element: &Element<'a>) -> Result<(), Error<'a>> {
        self.placement(core::slice::from_ref(element), 0)
    }

    pub(super) const fn placement<'a>(&mut self, elements: &[Element<'a>], at: usize) -> Result<(), Error<'a>> {
        let element = &elements[at];
        let block = Block::of(element, self.options);
        let problem = match (element.start, block.interpretation.has_register()) {
            (None, false) => None,
            (None, true) => Some(Problem::Unplaced),
            (Some(_), false) => Some(Problem::NeedsNoPlace),
            (Some(start), true) => self.occupy(element, block, start),
        };
        refuse(element, self.options.point, problem)
    }

    const fn occupy(&mut self, element: &Element<'_>, block: Block, start: Start) -> Option<Problem<'static>> {
        if let Interpretation::TARGET = block.interpretation {
            let is_in_place = start.column == 0 && matches!(element.indices(), &[index] if index == start.row);
            return if is_in_place { None } else { Some(Problem::MisplacedTarget) };
        }
        if let Some(problem) = self.grid.conflict(block, start) {
            return Some(problem);
        }
        self.grid.put(block, start);
        if let Interpretation::CLIP_CULL = block.interpretation {
            self.distance_rows |= ((1 << block.rows) - 1) << start.row;
            if self.distance_rows.count_ones() as usize > CLIP_CULL_ROWS {
                return Some(Problem::ClipCullRows);
            }
        }
        None
    }
}

const fn refuse<'a>(
    element: &Element<'a>,
    point: SignaturePoint,
    problem: Option<Problem<'a>>,
) -> Result<(), Error<'a>> {
    match problem {
        Some(problem) => Err(Error::new(element, point, problem)),
        None => Ok(()),
    }
}

/// The checks that do not depend on where elements are.
pub const fn declared<'a>(elements: &[Element<'a>], at: usize, options: Options) -> Result<(), Error<'a>> {
    let (element, point) = (&elements[at], options.point);
    let interpretation = Block::of(element, options).interpretation;
    // The validator asks nothing more of a system value than of any other where it has no meaning.
    let kind = if let Interpretation::ARBITRARY = interpretation { SemanticKind::ARBITRARY } else { element.kind };
    attempt!(refuse(element, point, semantic_problem(element, kind, interpretation)));
    attempt!(refuse(element, point, shape_problem(element, kind)));
    attempt!(refuse(element, point, interpolation_problem(element, point)));
    attempt!(against_earlier(elements, at, point));
    if matches!(interpretation, Interpretation::TESS_FACTOR) && !suits_a_domain(elements.split_at(at + 1).0, options) {
        return Err(Error::new(element, point, Problem::TessFactorRows));
    }
    Ok(())
}

const fn semantic_problem(
    element: &Element<'_>,
    kind: SemanticKind,
    meaning: Interpretation,
) -> Option<Problem<'static>> {
    if element.semantic.is_empty() || element.semantic.len() > LONGEST_SEMANTIC {
        Some(Problem::SemanticLength)
    } else if !meaning.has_element() {
        Some(Problem::NotAvailable)
    } else if !matches!(kind, SemanticKind::ARBITRARY) && SemanticKind::of_name(element.semantic).0 != kind.0 {
        Some(Problem::WrongKind)
    } else {
        match (kind.last_index(), element.indices()) {
            (Some(last), &[first, ..]) if first > last => Some(Problem::IndexTooHigh(last)),
            _ => None,
        }
    }
}

const fn shape_problem(element: &Element<'_>, kind: SemanticKind) -> Option<Problem<'static>> {
    let component = element.component_type;
    if component.0 < ComponentType::I1.0 || component.0 > ComponentType::UNORM_F64.0 {
        return Some(Problem::UnsupportedType);
    }
    if element.columns == 0 || element.columns as usize > COLUMNS {
        return Some(Problem::UnsupportedType);
    }
    if let Some(wanted) = kind.value_type() {
        let mut others = wanted.components();
        while let [other, rest @ ..] = others
            && other.0 != component.0
        {
            others = rest;
        }
        if others.is_empty() || matches!(wanted.width(), Some(width) if width != element.columns) {
            return Some(Problem::WrongType(wanted));
        }
    }
    if element.rows() > 1 && !kind.spans_rows() { Some(Problem::SeveralRows) } else { None }
}

const fn interpolation_problem(element: &Element<'_>, point: SignaturePoint) -> Option<Problem<'static>> {
    let (mode, component) = (element.interpolation, element.component_type);
    let is_interpolated = mode.location().is_some();
    if !mode.is_known() || matches!(mode, InterpolationMode::INVALID) {
        Some(Problem::ContradictoryModifiers)
    } else if !point.keeps_interpolation() && !matches!(mode, InterpolationMode::UNDEFINED) {
        Some(Problem::NeedsNoMode)
    } else if matches!(point, SignaturePoint::MSP_OUT) && !matches!(mode, InterpolationMode::CONSTANT) {
        Some(Problem::InterpolatedPrimitive)
    } else if is_interpolated && !component.is_float() && !component.is_normalized() {
        Some(Problem::InterpolatedInteger)
    } else if !is_interpolated && matches!(element.kind, SemanticKind::BARYCENTRICS) {
        Some(Problem::NeedsInterpolation)
    } else {
        None
    }
}

/// Whether an element repeats a semantic, or is excluded by one before it.
pub const fn against_earlier<'a>(elements: &[Element<'a>], at: usize, point: SignaturePoint) -> Result<(), Error<'a>> {
    let (mut earlier, element) = (elements.split_at(at).0, &elements[at]);
    let mut indices = element.indices();
    while let [index, rest @ ..] = indices {
        if contains(rest, *index) {
            return Err(Error::new(element, point, Problem::RepeatedIndex(*index)));
        }
        indices = rest;
    }
    while let [other, rest @ ..] = earlier {
        attempt!(refuse(element, point, clash(element, other)));
        earlier = rest;
    }
    Ok(())
}

const fn clash<'a>(element: &Element<'a>, other: &Element<'a>) -> Option<Problem<'a>> {
    let mut indices = element.indices();
    while let [index, rest @ ..] = indices {
        if contains(other.indices(), *index) && any_case(element.semantic, other.semantic) {
            return Some(Problem::Duplicate { index: *index, other: other.member });
        }
        indices = rest;
    }
    match (element.kind, other.kind) {
        (SemanticKind::ARBITRARY, _) => None,
        (SemanticKind::COVERAGE, SemanticKind::INNER_COVERAGE)
        | (SemanticKind::INNER_COVERAGE, SemanticKind::COVERAGE) => Some(Problem::Excluded(other.kind)),
        (SemanticKind::BARYCENTRICS, SemanticKind::BARYCENTRICS)
            if element.interpolation.is_perspective() == other.interpolation.is_perspective() =>
        {
            Some(Problem::SamePerspective)
        }
        (own, others) if own.is_depth() && others.is_depth() => Some(Problem::Excluded(others)),
        _ => None,
    }
}

pub const fn contains(mut indices: &[u32], wanted: u32) -> bool {
    while let [index, rest @ ..] = indices {
        if *index == wanted {
            return true;
        }
        indices = rest;
    }
    false
}

/// Whether the tessellation factors among `elements` have the rows that one domain calls for.
const fn suits_a_domain(elements: &[Element<'_>], options: Options) -> bool {
    let mut domains = TessellatorDomain::values();
    while let [domain, rest @ ..] = domains {
        if !matches!(options.domain, Some(given) if given.0 != domain.0) && suits(elements, *domain) {
            return true;
        }
        domains = rest;
    }
    false
}

const fn suits(mut elements: &[Element<'_>], domain: TessellatorDomain) -> bool {
    let (Some(edges), Some(inside)) = (domain.edge_factors(), domain.inside_factors()) else { return false };
    while let [element, rest @ ..] = elements {
        match element.kind {
            SemanticKind::TESS_FACTOR if element.rows() != edges as u32 => return false,
            SemanticKind::INSIDE_TESS_FACTOR if element.rows() != inside as u32 => return false,
            _ => elements = rest,
        }
    }
    true
}
