//! A new shader: its module, its entry point, and the settings that no code shows.

use dxschema_dxil::dx::records::{self, EntryPoint, NamedNode, RootSignature as StoredRoot};
use dxschema_dxil::dx::tags::Property;
use dxschema_dxil::dx::{Link, Reader, Writer};
use dxschema_dxil::operation::Precision;
use dxschema_dxil::{AttributeKind, FunctionId, Module, Place as AttributePlace, TypeId, Value, op};
use dxschema_reflect::metadata::Metadata;
use dxschema_reflect::model;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::{Capability, ShaderModel};
use dxschema_runtime::{Error, Part, Result, Version};
use dxschema_shader::buffer;

use super::Builder;
use crate::code::{Code, Cursor, Gap};
use crate::place::{Place, Root};
use crate::stage::Stage;
use crate::types::{Placer, add_addressable};

/// DXC's data layouts. The second is that of `-enable-16bit-types`.
const PADDED_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
const NATIVE_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

/// The validator that a shader is meant for, unless its model needs a later one.
const VALIDATOR: Version = Version::new(1, 8);

impl Builder {
    /// Starts a shader for a shader model such as `(6, 6)`. The cursor is in its entry point, which is called `main`.
    pub fn new(stage: Stage, (major, minor): (u32, u32)) -> Result<Self> {
        let (model, kind) = (Version::new(major, minor), stage.kind());
        let Some(dxil) = ShaderModel::of(model).and_then(ShaderModel::dxil_version) else {
            return Err(Error::unsupported(format_args!("DXIL has no shader model {model}")));
        };
        if let Some(first) = kind.first_model().filter(|&first| model < first) {
            return Err(Error::invalid(format_args!("the stage {kind} needs shader model {first}, not {model}")));
        }
        let native_16bit = model >= Capability::LOW_PRECISION.model().version();
        let mut module = Module::default();
        module.triple = b"dxil-ms-dx".into();
        module.data_layout = if native_16bit { NATIVE_LAYOUT } else { PADDED_LAYOUT }.into();
        let place = |ty| Placer::place_struct(ty, native_16bit, "a payload or a hit's attributes");
        let records: Vec<buffer::Type> = stage.records().into_iter().map(place).collect::<Result<_>>()?;
        let sizes: Vec<u32> = records.iter().map(buffer::Type::structured_size).collect();

        let parameters = if is_in_library(kind) { &records[..] } else { &[] };
        let main = add_function(&mut module, "main", parameters);
        let per_patch = (kind == ShaderKind::HULL).then(|| add_function(&mut module, "patchConstants", &[]));
        // `finish` clears the promise if there is no UAV, or no flag for it yet.
        let mut flags = ModuleFlags::RES_MAY_NOT_ALIAS;
        flags |= if native_16bit { ModuleFlags::NATIVE_LOW_PRECISION_MODE } else { ModuleFlags::empty() };
        write_metadata(&mut module, kind, [model, dxil], main, flags, stage.properties(&sizes, per_patch));

        let mut builder = Self::around(module, kind, model, main, per_patch);
        for (index, ty) in records.into_iter().enumerate() {
            let record = builder.add_record(index, ty)?;
            builder.records.push(record);
        }
        if let Stage::Node { launch, input } = &stage {
            builder.start_node(*launch, input.as_ref())?;
        }
        Ok(builder)
    }

    /// Names the entry point. In a library, that is the name which a state object uses, and by default a node's.
    pub fn set_name(&mut self, name: &str) -> Result<()> {
        let entry = self.entry_point();
        let function = self.writer().reader().record::<EntryPoint>(entry)?.function;
        let is_taken =
            self.module.global(name).is_some() || self.module.function(name).is_some_and(|it| Some(it) != function);
        if name.is_empty() || is_taken || name.starts_with("dx.") || name.starts_with("llvm.") {
            return Err(Error::invalid(format_args!("the entry point cannot be called `{name}`")));
        }
        function.into_iter().for_each(|function| self.module.set_name(function, name));
        Ok(self.writer().update(entry, |entry: &mut EntryPoint| entry.name = name.into())?)
    }

    /// Gives the entry point a property that its [`Stage`] lacks, such as a wave size, or replaces one.
    pub fn set_property(&mut self, property: Property) -> Result<()> {
        self.set_property_of(self.entry_point(), &property)
    }

    /// Adds flags that no code shows, such as `FORCE_EARLY_DEPTH_STENCIL` or `ALL_RESOURCES_BOUND`.
    pub fn add_flags(&mut self, flags: ModuleFlags) -> Result<()> {
        let flags = Metadata::read(&self.module)?.flags | flags;
        self.set_property_of(self.first_entry(), &Property::Flags { flags })
    }

    /// Embeds a root signature, in the place of any that the shader has.
    pub fn set_root_signature(&mut self, root: &RootSignature) -> Result<()> {
        if is_in_library(self.stage) {
            return Err(Error::unsupported("a library's shader gets its root signatures from its state object"));
        }
        let stored = model!(StoredRoot { bytes: root.encode()? });
        self.writer().set_single(NamedNode::ROOT_SIGNATURE, &stored);
        Ok(())
    }

    /// A builder with its cursor at the start of `main`.
    pub(super) fn around(
        mut module: Module,
        stage: ShaderKind,
        model: Version,
        main: FunctionId,
        per_patch: Option<FunctionId>,
    ) -> Self {
        let mut code = Code::default();
        let entry = code.adopt(&mut module, main);
        let per_patch = per_patch.map(|function| Cursor::Start(code.adopt(&mut module, function)));
        Self {
            native_16bit: Precision::of(&module) == Precision::Native,
            gap: code.gap(&module, Cursor::Start(entry)).unwrap_or(Gap { block: entry, before: None }),
            module,
            stage,
            model,
            fast_math: false,
            original: None,
            code,
            function: main,
            per_patch,
            loops: Vec::new(),
            variables: Vec::new(),
            signatures: Default::default(),
            old_resources: Vec::new(),
            new_resources: Vec::new(),
            resource_counts: [0; 4],
            annotations: Default::default(),
            records: Vec::new(),
            node: Default::default(),
            handles: Default::default(),
            marks: Vec::new(),
        }
    }

    pub(super) fn writer(&mut self) -> Writer<'_> {
        Writer::new(&mut self.module)
    }

    /// The record with the flags and resources. In a library, that of the entry point follows it.
    pub(super) fn first_entry(&self) -> Link {
        Reader::new(&self.module).named(NamedNode::ENTRY_POINTS).next().unwrap_or_default()
    }

    pub(super) fn entry_point(&self) -> Link {
        Reader::new(&self.module).named(NamedNode::ENTRY_POINTS).last().unwrap_or_default()
    }

    fn set_property_of(&mut self, entry: Link, property: &Property) -> Result<()> {
        let mut writer = self.writer();
        let old = writer.reader().record::<EntryPoint>(entry)?.properties;
        let new = writer.with_tag(old, property);
        Ok(writer.update(entry, |entry: &mut EntryPoint| entry.properties = new)?)
    }

    /// The payload, or with the index 1 the attributes.
    fn add_record(&mut self, index: usize, ty: buffer::Type) -> Result<Place> {
        let name = ["payload", "attributes"][index];
        let pointer: Value = match self.module[self.function].arguments().nth(index) {
            Some(argument) => argument.into(),
            None if self.stage == ShaderKind::AMPLIFICATION => return Ok(self.add_group_shared(name, ty)),
            None => {
                let pointee = add_addressable(&mut self.module, &ty);
                let pointer = self.module.pointer_type(pointee, 0);
                self.emit_in_prologue(op::GetMeshPayload.of(pointer))?
            }
        };
        let is_writable = index == 0 && self.stage != ShaderKind::MESH;
        Ok(Place::new(Root::Memory { name: name.into(), pointer, ty, is_writable, function: None }))
    }
}

/// Whether a stage has no profile of its own.
pub(super) fn is_in_library(stage: ShaderKind) -> bool {
    stage.profile_name().is_none()
}

fn add_function(module: &mut Module, name: &str, records: &[buffer::Type]) -> FunctionId {
    let pointer = |ty| {
        let pointee = add_addressable(module, ty);
        module.pointer_type(pointee, 0)
    };
    let parameters: Vec<TypeId> = records.iter().map(pointer).collect();
    let ty = module.function_type(TypeId::VOID, parameters);
    let attributes =
        module.add_attributes([(AttributePlace::FUNCTION, AttributeKind::NO_UNWIND.into())].into_iter().collect());
    module.declare_function(name, ty, attributes)
}

fn write_metadata(
    module: &mut Module,
    stage: ShaderKind,
    [model, dxil]: [Version; 2],
    main: FunctionId,
    flags: ModuleFlags,
    mut properties: Vec<Property>,
) {
    use records::{ShaderModel as Profile, Version as Stored};
    let producer = module.add_string(concat!("dxschema ", env!("CARGO_PKG_VERSION")));
    let producer = module.add_tuple([Some(producer)]);
    module.set_named("llvm.ident", [producer]);

    let mut writer = Writer::new(module);
    for (name, version) in [(NamedNode::VERSION, dxil), (NamedNode::VALIDATOR_VERSION, dxil.max(VALIDATOR))] {
        writer.set_single(name, &model!(Stored { major: version.major.into(), minor: version.minor.into() }));
    }
    let profile = stage.profile_name().or(ShaderKind::LIBRARY.profile_name()).unwrap_or_default().into();
    writer.set_single(NamedNode::SHADER_MODEL, &model!(Profile { profile, major: model.major, minor: model.minor }));

    let mut entries = Vec::new();
    if is_in_library(stage) {
        entries.push(model!(EntryPoint { properties: writer.tags([Property::Flags { flags }]) }));
    } else {
        properties.insert(0, Property::Flags { flags });
    }
    entries.push(model!(EntryPoint { function: Some(main), name: "main".into(), properties: writer.tags(properties) }));
    let links: Vec<Link> = entries.iter().map(|entry| writer.record(entry)).collect();
    writer.set_named(NamedNode::ENTRY_POINTS, links);
}
