//! Builds a random valid shader for any stage.

use dxschema_builder::{AtomicOperator, Builder, CastOperator, Emit, Input, Operation, Place, Predicate, Resource};
use dxschema_builder::{
    Launch, NodeOutput, NodeRecord, ResourceKind, Result, Semantic, Stage, Type, TypeId, Value, Variable, op,
};
use dxschema_dxil::operation::{BarrierMode, Request};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::stages::*;
use fastrand::Rng;

use crate::shapes::{Kind, Shape};

/// The values that the cursor may use, by [`Kind`].
type Pools = [Vec<Value>; 3];

/// Memory, with what comes between its declaration and its shape.
#[derive(Clone)]
struct Memory {
    place: Place,
    /// The lengths of an array of resources, and of a buffer or a list of vertices.
    outer: Vec<u32>,
    shape: Shape,
    is_writable: bool,
    /// Whether a component may be chosen at run time.
    is_linear: bool,
}

pub struct Generator {
    rng: Rng,
    stage: ShaderKind,
    minor: u32,
    has_group: bool,
    pools: Pools,
    variables: Vec<(Variable, Kind)>,
    memories: Vec<Memory>,
    counters: Vec<Place>,
    textures: Vec<(Place, Place)>,
    loops: usize,
}

pub const STAGES: u64 = 15;

/// The seed's remainder chooses the stage.
pub fn generate(seed: u64) -> Result<Builder> {
    let mut rng = Rng::with_seed(seed);
    let (payload, attributes) = (Shape::structure(&mut rng, 1), Shape::Struct(vec![Shape::Vector(Kind::Float, 2)]));
    let (stage, first_minor) = stage(seed % STAGES, &mut rng, &payload, attributes.ty());
    let minor = rng.u32(first_minor..=8);
    let mut b = Builder::new(stage.clone(), (6, minor))?;
    b.set_fast_math(rng.bool());
    let (variables, memories, counters, textures, pools) = Default::default();
    let has_group = stage.kind().has_thread_group() && !matches!(stage, Stage::Node { launch: Launch::Thread, .. });
    let mut generator = Generator {
        rng,
        stage: stage.kind(),
        minor,
        has_group,
        pools,
        variables,
        memories,
        counters,
        textures,
        loops: 0,
    };
    generator.declare_resources(&mut b)?;
    if let Stage::Node { launch, input: Some(record) } = &stage {
        let outer = if let Launch::Coalescing { max_records, .. } = *launch { vec![max_records] } else { Vec::new() };
        let (place, is_writable) = (b.node_input()?, *record == record.clone().writable());
        let shape = node_record(payload.clone());
        generator.memories.push(Memory { place, outer, shape, is_writable, is_linear: true });
    }
    let is_own = !matches!(stage, Stage::Mesh { .. } | Stage::Amplification { .. });
    for (record, shape, is_writable) in [(b.payload(), payload, is_own), (b.attributes(), attributes, false)] {
        generator.memories.extend(record.map(|place| Memory {
            place,
            outer: Vec::new(),
            shape,
            is_writable,
            is_linear: true,
        }));
    }
    generator.shader(&mut b, &stage)?;
    Ok(b)
}

/// A stage, with the first shader model that has it.
fn stage(number: u64, rng: &mut Rng, shape: &Shape, attributes: Type) -> (Stage, u32) {
    let payload = shape.ty();
    let (threads, input_points) = ([rng.u32(1..=8), rng.u32(1..=4), 1], rng.u32(1..=6));
    let domain = [TessellatorDomain::TRIANGLE, TessellatorDomain::QUAD][rng.usize(..2)];
    let (partitioning, winding) = (TessellatorPartitioning(rng.u32(1..=4)), TessellatorOutputPrimitive::TRIANGLE_CW);
    let (input, triangles) = (InputPrimitive(rng.u32(1..=3)), MeshOutputTopology::TRIANGLE);
    match number {
        0 => (Stage::Vertex, 0),
        1 => (Stage::Pixel, 0),
        2 => (Stage::Compute { threads }, 0),
        3 => (Stage::Geometry { input, output: PrimitiveTopology::POINT_LIST, max_vertices: 4, instances: 1 }, 0),
        4 => {
            (Stage::Hull { domain, partitioning, output: winding, input_points, output_points: 3, max_factor: 64.0 }, 0)
        }
        5 => (Stage::Domain { domain, input_points }, 0),
        6 => (Stage::Amplification { threads, payload }, 5),
        7 => (
            Stage::Mesh {
                threads,
                output: triangles,
                max_vertices: 3,
                max_primitives: 1,
                payload: rng.bool().then_some(payload),
            },
            5,
        ),
        8 => (Stage::RayGeneration, 3),
        9 => (Stage::Intersection, 3),
        10 => (Stage::AnyHit { payload, attributes }, 3),
        11 => (Stage::ClosestHit { payload, attributes }, 3),
        12 => (Stage::Miss { payload }, 3),
        13 => (Stage::Callable { payload }, 3),
        _ => (node(rng, threads, shape.clone()), 8),
    }
}

/// Its second member is a dispatch grid.
fn node_record(data: Shape) -> Shape {
    Shape::Struct(vec![data, Shape::Vector(Kind::Uint, 2)])
}

fn node(rng: &mut Rng, threads: [u32; 3], data: Shape) -> Stage {
    let grid = [rng.u32(1..100), rng.u32(1..100), 1];
    let launch = match rng.u32(..4) {
        0 => Launch::Broadcasting { threads, grid },
        1 => Launch::BroadcastingByRecord { threads, max_grid: grid },
        2 => Launch::Coalescing { threads, max_records: rng.u32(1..=16) },
        _ => Launch::Thread,
    };
    let record = NodeRecord::new(node_record(data).ty()).dispatch_grid("m1");
    let has_input = matches!(launch, Launch::BroadcastingByRecord { .. }) || rng.u32(..4) > 0;
    Stage::Node { launch, input: has_input.then(|| if rng.bool() { record.writable() } else { record }) }
}

impl Generator {
    fn declare_resources(&mut self, b: &mut Builder) -> Result<()> {
        for space in 0..self.rng.u32(2..6) {
            let (class, is_writable) = [("t", false), ("u", true)][self.rng.usize(..2)];
            let (mut shape, mut outer, mut is_linear) = (Shape::structure(&mut self.rng, 2), vec![100], true);
            let (class, mut resource) = match self.rng.u32(..3) {
                0 => {
                    (outer, is_linear) = (Vec::new(), false);
                    ("b", Resource::constants(shape.ty()))
                }
                1 => (class, Resource::structured(shape.ty())),
                _ => {
                    (shape, is_linear) = (Shape::Scalar(Kind::number(&mut self.rng)), false);
                    (class, Resource::typed(shape.ty()))
                }
            };
            if self.rng.u32(..3) == 0 {
                resource = resource.array(Some(3).filter(|_| class == "b" || self.rng.bool()));
                outer.insert(0, 3);
            }
            let place =
                b.resource(&format!("r{space}"), format!("{class}{},space{space}", self.rng.u32(..9)), resource)?;
            self.memories.push(Memory { place, outer, shape, is_writable: is_writable && class == "u", is_linear });
        }
        let (bytes, shape) = (b.resource("bytes", "u0,space8", Resource::raw())?, Shape::any(&mut self.rng, 1));
        self.memories.push(Memory {
            place: bytes.bytes(16, shape.ty()),
            outer: Vec::new(),
            shape,
            is_writable: true,
            is_linear: true,
        });
        self.counters.push(bytes.bytes(0, Type::UINT));

        let picture = Resource::texture(ResourceKind::TEXTURE_2D, Type::FLOAT.vector(4));
        let sampler = b.resource("smooth", "s0", Resource::sampler())?;
        self.textures.push((b.resource("picture", "t0,space8", picture.clone())?, sampler.clone()));
        if self.minor >= 6 {
            self.textures.push((b.heap(ResourceClass::SRV, picture)?.at(7), sampler));
        }
        let volume = b.resource("volume", "u1,space8", Resource::texture(ResourceKind::TEXTURE_3D, Type::UINT))?;
        let (place, shape) = (volume.texel([1, 2, 3]), Shape::Scalar(Kind::Uint));
        self.counters.push(place.clone());
        self.memories.push(Memory { place, outer: Vec::new(), shape, is_writable: true, is_linear: false });
        if self.has_group {
            // Only atomics write it, since stores could race.
            let place = b.group_shared("tile", Type::UINT.vector(2).array(4))?;
            self.counters.push(place.at(3).at(1));
            let shape = Shape::Array(Shape::Vector(Kind::Uint, 2).into(), 4);
            self.memories.push(Memory { place, outer: Vec::new(), shape, is_writable: false, is_linear: true });
        }
        Ok(())
    }

    fn shader(&mut self, b: &mut Builder, stage: &Stage) -> Result<()> {
        let vertices = match *stage {
            Stage::Vertex | Stage::Pixel => Some(Vec::new()),
            Stage::Geometry { input, .. } => Some(vec![input.vertices().unwrap().into()]),
            Stage::Hull { input_points, .. } | Stage::Domain { input_points, .. } => Some(vec![input_points]),
            _ => None,
        };
        for number in 0..vertices.as_ref().map_or(0, |_| self.rng.u32(..5)) {
            let shape = Shape::element(&mut self.rng);
            let place = b.input(format!("IN{}", 4 * number), shape.ty())?;
            self.memories.push(Memory {
                place,
                outer: vertices.clone().unwrap(),
                shape,
                is_writable: false,
                is_linear: false,
            });
        }
        let mut factors = Vec::new();
        if let Stage::Hull { domain, .. } | Stage::Domain { domain, .. } = *stage {
            for (name, rows) in
                [("SV_TessFactor", domain.edge_factors()), ("SV_InsideTessFactor", domain.inside_factors())]
            {
                let shape = Shape::Array(Shape::Scalar(Kind::Float).into(), rows.unwrap().into());
                factors.push(Memory {
                    place: b.patch_or_primitive(name, shape.ty())?,
                    outer: Vec::new(),
                    shape,
                    is_writable: false,
                    is_linear: false,
                });
            }
        }
        if self.stage == ShaderKind::DOMAIN {
            self.memories.append(&mut factors);
        }
        if self.stage == ShaderKind::MESH {
            b.set_mesh_output_counts(3, 1)?;
            b.emit_indices(0, 0, 1, 2)?;
        }
        let outside = self.memories.len();
        self.body(b)?;
        let outputs = self.outputs(b)?;
        if self.stage == ShaderKind::HULL {
            self.memories.truncate(outside);
            self.memories.extend(outputs.into_iter().map(|it| Memory { outer: vec![3], ..it }));
            b.per_patch(|b| {
                self.body(b)?;
                factors.iter().try_for_each(|it| self.fill(b, &it.place, &it.shape))
            })?;
        }
        self.ending(b)
    }

    /// The random code of one function.
    fn body(&mut self, b: &mut Builder) -> Result<()> {
        let first = b.load(&self.counters[0])?;
        let (float, bit) =
            (b.cast(CastOperator::UNSIGNED_TO_FLOAT, first, TypeId::FLOAT)?, b.compare(Predicate::EQUAL, first, 3)?);
        (self.pools, self.variables) = ([vec![float], vec![first], vec![bit]], Vec::new());
        if self.minor >= 1 && Operation::VIEW_ID.stages().contains(&self.stage) && self.rng.bool() {
            self.pools[Kind::Uint as usize].push(b.view_id()?);
        }
        let shape = Shape::Array(Shape::Scalar(Kind::Float).into(), 4);
        let place = b.local("scratch", shape.ty())?;
        self.fill(b, &place, &shape)?;
        self.memories.push(Memory { place, outer: Vec::new(), shape, is_writable: true, is_linear: true });
        (0..self.rng.u32(3..12)).try_for_each(|_| self.statement(b, 3))
    }

    /// Declares and writes the outputs.
    fn outputs(&mut self, b: &mut Builder) -> Result<Vec<Memory>> {
        let mut outputs = match self.stage {
            ShaderKind::PIXEL => vec![
                ("SV_Target".into(), Shape::Vector(Kind::Float, 4)),
                ("SV_Depth".into(), Shape::Scalar(Kind::Float)),
            ],
            ShaderKind::VERTEX | ShaderKind::GEOMETRY | ShaderKind::HULL | ShaderKind::DOMAIN | ShaderKind::MESH => {
                vec![(Semantic::new("SV_Position"), Shape::Vector(Kind::Float, 4))]
            }
            _ => return Ok(Vec::new()),
        };
        for number in 0..if self.stage == ShaderKind::PIXEL { 0 } else { self.rng.u32(..4) } {
            let stream = if self.stage == ShaderKind::GEOMETRY { self.rng.u32(..3) } else { 0 };
            outputs
                .push((Semantic::new(format!("OUT{}", 4 * number)).in_stream(stream), Shape::element(&mut self.rng)));
        }
        let mut declared = Vec::new();
        for (semantic, shape) in outputs {
            let place = b.output(semantic, shape.ty())?;
            let written = if self.stage == ShaderKind::MESH { place.at(self.rng.u32(..3)) } else { place.clone() };
            self.fill(b, &written, &shape)?;
            declared.push(Memory { place, outer: Vec::new(), shape, is_writable: false, is_linear: false });
        }
        Ok(declared)
    }

    /// What only some stages do.
    fn ending(&mut self, b: &mut Builder) -> Result<()> {
        let record = |b: &mut Builder, value: Input| {
            let place = b.local("record", Type::structure("Record", [("value", Type::FLOAT)]))?;
            b.store(&place, value).and_then(|()| b.pointer(&place))
        };
        let x = self.value(Kind::Float);
        match self.stage {
            ShaderKind::GEOMETRY => b.emit_stream(0).map(drop),
            ShaderKind::AMPLIFICATION => {
                b.pointer(b.payload()?).and_then(|payload| b.dispatch_mesh(2, 1, 1, payload)).map(drop)
            }
            ShaderKind::MESH => b.patch_or_primitive("FACE", Type::FLOAT).and_then(|face| b.store(face.at(0), x)),
            ShaderKind::INTERSECTION => record(b, x).and_then(|hit| b.report_hit(x, 0, hit)).map(drop),
            ShaderKind::RAY_GENERATION | ShaderKind::CLOSEST_HIT | ShaderKind::MISS => {
                let scene = b.resource("scene", "t1,space8", Resource::acceleration_structure())?;
                let (scene, payload) = (b.handle(scene)?, record(b, x)?);
                b.trace_ray(scene, 0, 255, 0, 1, 0, x, x, x, 0.0, 0.0, 0.0, 1.0, 100.0, payload).map(drop)
            }
            ShaderKind::NODE => (0..self.rng.u32(..3)).try_for_each(|number| self.send(b, number)),
            _ => Ok(()),
        }
    }

    /// Declares an output of a node, and sends records to it.
    fn send(&mut self, b: &mut Builder, number: u32) -> Result<()> {
        // A node that is launched by thread may send only 128 bytes.
        let shape = if self.has_group {
            Shape::structure(&mut self.rng, 1)
        } else {
            Shape::Struct(vec![Shape::Vector(Kind::Float, 3)])
        };
        let (target, count, is_empty) = (format!("next{number}"), self.rng.u32(1..=2), self.rng.u32(..4) == 0);
        let output =
            if is_empty { NodeOutput::empty(target, count) } else { NodeOutput::new(target, shape.ty(), count) };
        let output = match self.rng.u32(..3) {
            0 => b.node_output(output.sparse())?,
            1 => b.node_output(output.sparse().array(3))?.at(self.index(b, 3, true)?),
            _ => b.node_output(output.array(None))?.at(self.index(b, 100, true)?),
        };
        let (handle, is_per_thread) = (b.handle(&output)?, !self.has_group || self.rng.bool());
        let exists = b.node_output_is_valid(handle)?;
        b.if_then(exists, |b| {
            if is_empty {
                return b.increment_output_count(handle, count, is_per_thread).map(drop);
            }
            let records =
                if is_per_thread { b.thread_records(&output, count) } else { b.group_records(&output, count) }?;
            let index = self.index(b, count, true)?;
            self.fill(b, &records.at(index), &shape)?;
            b.handle(&records).and_then(|records| b.output_complete(records)).map(drop)
        })
    }

    fn statement(&mut self, b: &mut Builder, depth: u32) -> Result<()> {
        let (condition, kind) = (self.value(Kind::Bool), Kind::any(&mut self.rng));
        match self.rng.u32(..if depth == 0 { 11 } else { 15 }) {
            0..=2 => self.expression(b, kind).map(|value| self.pools[kind as usize].push(value)),
            3 | 4 => {
                let (place, shape) = self.part(b, false)?;
                shape
                    .kinds()
                    .into_iter()
                    .zip(b.load_all(place)?)
                    .for_each(|(kind, it)| self.pools[kind as usize].push(it));
                Ok(())
            }
            5 | 6 => self.part(b, true).and_then(|(place, shape)| self.fill(b, &place, &shape)),
            7 => b.variable(self.value(kind)).map(|variable| self.variables.push((variable, kind))),
            8 | 9 if !self.variables.is_empty() => {
                let (variable, kind) = self.variables[self.rng.usize(..self.variables.len())];
                self.pools[kind as usize].push(b.get(variable)?);
                b.set(variable, self.value(kind))
            }
            10 if self.loops > 0 && self.rng.bool() => b.break_if(condition),
            10 if self.loops > 0 => b.continue_if(condition),
            10 if self.has_group => b.barrier((BarrierMode::SYNC_GROUP | BarrierMode::GROUP_SHARED).0).map(drop),
            11 => b.if_then(condition, |b| self.nested(b, depth, 0)),
            12 => {
                let own = std::cell::RefCell::new(self);
                b.if_else(condition, |b| own.borrow_mut().nested(b, depth, 0), |b| own.borrow_mut().nested(b, depth, 0))
            }
            13 => b.for_range(0, self.value(Kind::Uint), |b, _| self.nested(b, depth, 1)),
            14 => b.repeat(|b| b.break_if(self.pools[Kind::Bool as usize][0]).and_then(|()| self.nested(b, depth, 1))),
            _ => Ok(()),
        }
    }

    fn nested(&mut self, b: &mut Builder, depth: u32, loops: usize) -> Result<()> {
        let outside = (self.pools.clone(), self.variables.clone(), self.loops);
        self.loops += loops;
        (0..self.rng.u32(1..5)).try_for_each(|_| self.statement(b, depth - 1))?;
        (self.pools, self.variables, self.loops) = outside;
        Ok(())
    }

    fn expression(&mut self, b: &mut Builder, kind: Kind) -> Result<Value> {
        let (left, right, float, number) =
            (self.value(kind), self.value(kind), self.value(Kind::Float), self.value(Kind::Uint));
        let pick = |rng: &mut Rng, choices: &[Operation]| choices[rng.usize(..choices.len())];
        match (kind, self.rng.u32(..6)) {
            (_, 0) => b.select(self.value(Kind::Bool), left, right),
            (Kind::Bool, 1) => b.xor(left, right),
            (Kind::Bool, 2 | 3) => b.compare(Predicate(self.rng.u32(1..15)), float, self.value(Kind::Float)),
            (Kind::Bool, _) => b.compare(Predicate(self.rng.u32(32..42)), number, self.value(Kind::Uint)),
            (_, 1) => b.mul(left, right).and_then(|product| b.sub(product, left)),
            (Kind::Float, 2) => {
                b.emit(Request::new(pick(&mut self.rng, &[Operation::SIN, Operation::FRC, Operation::SQRT]), [left]))
            }
            (Kind::Float, 3) => b.fmad(left, right, float),
            (Kind::Float, 4) => b
                .cast(CastOperator::FLOAT_EXTEND, left, TypeId::DOUBLE)
                .and_then(|it| b.cast(CastOperator::FLOAT_TRUNCATE, it, TypeId::FLOAT)),
            (Kind::Float, _) => {
                let (texture, sampler) = &self.textures[self.rng.usize(..self.textures.len())];
                let (texture, sampler) = (b.handle(texture)?, b.handle(sampler)?);
                let texel = match self.stage {
                    ShaderKind::PIXEL => {
                        b.emit(op::Sample::new(texture, sampler, left).coord1(right).of(TypeId::FLOAT))
                    }
                    _ => b.emit(op::SampleLevel::new(texture, sampler, left, float).coord1(right).of(TypeId::FLOAT)),
                };
                b.member(texel?, self.rng.u32(..4))
            }
            (Kind::Uint, 2) => {
                b.emit(Request::new(pick(&mut self.rng, &[Operation::UMIN, Operation::IMAX]), [left, right]))
            }
            (Kind::Uint, 3) => b.wave_read_lane_first(left),
            (Kind::Uint, 4) => b.compare_exchange(&self.counters[self.rng.usize(..self.counters.len())], left, right),
            (Kind::Uint, _) => {
                let operator =
                    [AtomicOperator::ADD, AtomicOperator::UNSIGNED_MAX, AtomicOperator::EXCHANGE][self.rng.usize(..3)];
                b.atomic(operator, &self.counters[self.rng.usize(..self.counters.len())], left)
            }
        }
    }

    /// A literal, or more often a recent value.
    fn value(&mut self, kind: Kind) -> Input {
        let pool = &self.pools[kind as usize];
        match (self.rng.u32(..5), kind) {
            (0, Kind::Float) => (self.rng.f32() * 8.0).into(),
            (0, Kind::Uint) => self.rng.u32(..1000).into(),
            _ => pool[self.rng.usize(pool.len().saturating_sub(4)..pool.len())].into(),
        }
    }

    fn fill(&mut self, b: &mut Builder, place: &Place, shape: &Shape) -> Result<()> {
        b.store_all(place, shape.kinds().into_iter().map(|kind| self.value(kind)))
    }

    /// Some part of some memory.
    fn part(&mut self, b: &mut Builder, writes: bool) -> Result<(Place, Shape)> {
        let choices: Vec<&Memory> = self.memories.iter().filter(|it| it.is_writable || !writes).collect();
        let Memory { mut place, outer, mut shape, is_linear, .. } = choices[self.rng.usize(..choices.len())].clone();
        for length in outer {
            place = place.at(self.index(b, length, true)?);
        }
        while let Some((length, may_vary)) = shape.length(is_linear).filter(|_| self.rng.u32(..4) > 0) {
            let index = self.index(b, length, may_vary)?;
            (place, shape) =
                (place.at(index), shape.inner(if let Input::Integer(number) = index { number as usize } else { 0 }));
        }
        Ok((place, shape))
    }

    fn index(&mut self, b: &mut Builder, length: u32, may_vary: bool) -> Result<Input> {
        if may_vary && self.rng.bool() {
            return b.rem_unsigned(self.pools[Kind::Uint as usize][0], length).map(Input::from);
        }
        Ok(self.rng.u32(..length).into())
    }
}
