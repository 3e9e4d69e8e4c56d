//! Where a kind of semantic is allowed, and how it is interpolated. The tables hold every fact.

use crate::Version;
use crate::components::ComponentType;
use crate::program::ShaderKind;
use crate::semantics::{
    Availability, InterpolationMode, InterpolationModifiers, Interpretation, IoType, SamplingLocation, SemanticKind,
    SignatureKind, SignaturePoint,
};

/// One of the places where a kind is available, in LLVM's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageUse {
    /// The stage.
    pub stage: ShaderKind,
    /// Which of its parameters.
    pub io: IoType,
    /// What the kind means there.
    pub interpretation: Interpretation,
}

impl SemanticKind {
    /// The kind for a name without its index, in any letter case. A name without the prefix `SV_` is
    /// [`ARBITRARY`](Self::ARBITRARY), and an unknown one with it is [`INVALID`](Self::INVALID).
    pub const fn of_name(name: &str) -> Self {
        if !matches!(name.as_bytes(), [b'S' | b's', b'V' | b'v', b'_', ..]) {
            return Self::ARBITRARY;
        }
        match Self::from_hlsl_name(name) {
            Some(kind) => kind,
            None => Self::INVALID,
        }
    }

    /// What it means at a signature point in a shader model.
    pub const fn interpretation(self, point: SignaturePoint, shader_model: Version) -> Interpretation {
        let cell = Availability::of(self, point);
        match cell.since {
            Some(since) if !shader_model.is_at_least(since) => Interpretation::NOT_AVAILABLE,
            _ => cell.is,
        }
    }

    /// The kind that an element stores at a point: [`ARBITRARY`](Self::ARBITRARY) where this one has no special
    /// meaning, and [`INVALID`](Self::INVALID) where it is not available.
    pub const fn stored_at(self, point: SignaturePoint, shader_model: Version) -> Self {
        match self.interpretation(point, shader_model) {
            Interpretation::NOT_AVAILABLE => Self::INVALID,
            Interpretation::ARBITRARY => Self::ARBITRARY,
            _ => self,
        }
    }

    /// What it means among a stage's inputs, outputs, or patch or primitive values, in the newest shader model.
    pub const fn interpretation_in(self, stage: ShaderKind, io: IoType) -> Interpretation {
        match self.point_in(stage, io) {
            Some(point) => Availability::of(self, point).is,
            None => Interpretation::NOT_AVAILABLE,
        }
    }

    /// The signature point at which a stage's inputs, outputs, or patch or primitive values take this kind.
    pub const fn point_in(self, stage: ShaderKind, io: IoType) -> Option<SignaturePoint> {
        let mut points = SignaturePoint::values();
        while let [point, rest @ ..] = points {
            if let (Some(its_stage), Some(its_io)) = (point.shader_kind(), point.io_type())
                && its_stage.0 == stage.0
                && its_io.0 == io.0
                && !matches!(Availability::of(self, *point).is, Interpretation::NOT_AVAILABLE)
            {
                return Some(*point);
            }
            points = rest;
        }
        None
    }

    /// The signature points where it is available, with its meaning and first shader model at each.
    pub fn points(self) -> impl Iterator<Item = (SignaturePoint, Availability)> {
        let cells = SignaturePoint::values().iter().map(move |&point| (point, Availability::of(self, point)));
        cells.filter(|(_, cell)| cell.is != Interpretation::NOT_AVAILABLE)
    }

    /// The stages where it is available, once for each group of parameters.
    pub fn stages(self) -> impl Iterator<Item = StageUse> {
        self.points().filter_map(move |(point, cell)| {
            let (stage, io) = (point.shader_kind()?, point.io_type()?);
            (self.point_in(stage, io) == Some(point)).then_some(StageUse { stage, io, interpretation: cell.is })
        })
    }
}

impl InterpolationModifiers {
    /// Where in the pixel they ask for the value, if they say. `sample` outranks `centroid`, which outranks `center`.
    pub const fn sampling_location(self) -> Option<SamplingLocation> {
        let (mut highest, mut flags) = (None::<SamplingLocation>, Self::values());
        while let [flag, rest @ ..] = flags {
            if self.contains(*flag)
                && let Some(location) = flag.location()
                && !matches!(highest, Some(other) if other.0 > location.0)
            {
                highest = Some(location);
            }
            flags = rest;
        }
        highest
    }

    /// The mode that they spell: `Undefined` for none, and `Invalid` for `nointerpolation` beside any other.
    pub const fn mode(self) -> InterpolationMode {
        match self {
            Self(0) => return InterpolationMode::UNDEFINED,
            Self::NO_INTERPOLATION => return InterpolationMode::CONSTANT,
            _ if self.contains(Self::NO_INTERPOLATION) => return InterpolationMode::INVALID,
            _ => {}
        }
        let wanted = match self.sampling_location() {
            Some(location) => location,
            None => SamplingLocation::CENTER,
        };
        let mut modes = InterpolationMode::values();
        while let [mode, rest @ ..] = modes {
            if matches!(mode.location(), Some(location) if location.0 == wanted.0)
                && mode.is_perspective() != self.contains(Self::NO_PERSPECTIVE)
            {
                return *mode;
            }
            modes = rest;
        }
        InterpolationMode::INVALID
    }
}

impl InterpolationMode {
    /// The mode that an element stores when it was declared with this one. From [`UNDEFINED`](Self::UNDEFINED), that
    /// is the default for a type, kind and point.
    pub const fn stored_at(self, component: ComponentType, kind: SemanticKind, point: SignaturePoint) -> Self {
        let mode = match self {
            _ if !point.keeps_interpolation() => return Self::UNDEFINED,
            Self::UNDEFINED if component.is_float() && !matches!(point, SignaturePoint::MSP_OUT) => Self::LINEAR,
            Self::UNDEFINED => Self::CONSTANT,
            declared => declared,
        };
        match (kind, mode.without_perspective()) {
            (SemanticKind::POSITION, Some(flat)) => flat,
            _ => mode,
        }
    }

    /// [`stored_at`](Self::stored_at), for a stage's inputs, outputs, or patch or primitive values.
    pub const fn stored_in(self, component: ComponentType, kind: SemanticKind, stage: ShaderKind, io: IoType) -> Self {
        // Every signature that keeps a mode takes arbitrary values.
        match SemanticKind::ARBITRARY.point_in(stage, io) {
            Some(point) => self.stored_at(component, kind, point),
            None => Self::UNDEFINED,
        }
    }
}

impl SignaturePoint {
    /// The point whose elements fill one of a stage's signatures.
    pub const fn of(stage: ShaderKind, signature: SignatureKind) -> Option<Self> {
        let mut points = Self::values();
        while let [point, rest @ ..] = points {
            if let (Some(its_stage), Some(its_signature)) = (point.shader_kind(), point.signature_kind())
                && its_stage.0 == stage.0
                && its_signature.0 == signature.0
            {
                return Some(*point);
            }
            points = rest;
        }
        None
    }
}
