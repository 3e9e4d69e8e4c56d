//! `diff`.

use dxschema_runtime::definition_values::{BindingType, BufferType, VariableClass};
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::resource_definitions::*;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::signature::SignaturePart;
use dxschema_shader::root_signature;
use snapbox::{file, str};

use super::*;
use crate::harness::containers;
use crate::harness::snapshot;

fn diff(old: &[u8], new: &[u8], options: &[&dyn AsRef<OsStr>]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, old).unwrap();
    run_with_input(&[&[&"diff" as &dyn AsRef<OsStr>, &file.path(), &"-"], options].concat(), new)
}

/// The changes, without the footnotes.
#[track_caller]
fn changes(old: &[u8], new: &[u8]) -> Vec<String> {
    diff(old, new, &[]).expect(1).stdout.lines().filter(|line| !line.starts_with("The")).map(str::to_owned).collect()
}

/// Resource definitions as FXC writes them: a texture, and a buffer of floats with these names.
fn definitions(texture: &str, register: u32, members: &[&str]) -> Vec<u8> {
    let mut part = ResourceDefinitions::default();
    part.bindings.resize_with(2, Default::default);
    part.bindings[0].name = "Frame".into();
    part.bindings[1].name = texture.into();
    part.bindings[1].binding_type = BindingType::TEXTURE;
    part.bindings[1].register = register;
    let mut buffer = BufferDefinition::default();
    (buffer.name, buffer.size) = ("Frame".into(), 16);
    for (name, offset) in members.iter().zip((0..).step_by(4)) {
        let mut variable = VariableDefinition::default();
        (variable.name, variable.byte_offset, variable.size) = ((*name).into(), offset, 4);
        buffer.variables.push(variable);
    }
    part.buffers.push(buffer);
    edited(&ContainerBuf::new().to_bytes().unwrap(), |container| container.set(&part).unwrap())
}

fn root(text: &str) -> Vec<u8> {
    let signature: RootSignature = root_signature::parse(text, &Default::default()).unwrap();
    edited(&ContainerBuf::new().to_bytes().unwrap(), |container| container.set(&signature).unwrap())
}

#[test]
fn bindings_and_members_are_followed_by_name() {
    let old = definitions("albedo", 0, &["time", "fade"]);
    assert_eq!(changes(&old, &definitions("albedo", 1, &["time", "fade"])), ["binding `albedo` moved from t0 to t1"]);
    assert_eq!(changes(&old, &definitions("base", 0, &["time", "fade"])), ["binding `albedo` was renamed to `base`"]);
    assert_eq!(
        changes(&old, &definitions("albedo", 0, &["time", "scale", "fade"])),
        [
            "binding `Frame`: size changed from 8 to 12",
            "binding `Frame`: member `fade` moved from offset 4 to offset 8",
            "binding `Frame`: member `scale` was added at offset 4",
        ]
    );
}

#[test]
fn a_change_that_several_parts_state_is_said_once() {
    let (old, new) = (shader("pipelines/link_ps_same"), shader("pipelines/link_ps_wider"));
    let said = diff(&old, &new, &[]).expect(1).stdout;
    snapshot(
        &said,
        str![[r#"
instructions 20 → 17, live values 6 → 8, floats 9 → 4, signature loads 6 → 8
input `NORMAL`: type changed from `float3` to `float4`
input `NORMAL`: use changed from z to xyzw
input `OBJECT` was removed from register 3
the program's code changed, and went from 1424 to 1340 bytes
function `main`: 13 lines removed, 10 added
   define void @main() {
  -  %1 = call i32 @dx.op.loadInput.i32(i32 4, i32 3, i32 0, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
  +  %1 = call float @dx.op.loadInput.f32(i32 4, i32 2, i32 0, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
  +  %2 = call float @dx.op.loadInput.f32(i32 4, i32 2, i32 0, i8 1, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
     %3 = call float @dx.op.loadInput.f32(i32 4, i32 2, i32 0, i8 2, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
  +  %4 = call float @dx.op.loadInput.f32(i32 4, i32 2, i32 0, i8 3, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
     %5 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
     %6 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 1, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
     %7 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 2, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
     %8 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 3, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
  -  %7 = fmul fast float %3, %2
  -  %8 = fmul fast float %4, %2
  +  %9 = fmul fast float %5, %1
  +  %10 = fmul fast float %6, %2
     %11 = fmul fast float %7, %3
  -  %10 = fmul fast float %6, %2
  -  %11 = uitofp i32 %1 to float
  -  %12 = fadd fast float %7, %11
  -  %13 = fadd fast float %8, %11
  -  %14 = fadd fast float %9, %11
  -  %15 = fadd fast float %10, %11
  -  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %12)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
  -  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %13)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
  -  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
  -  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %15)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
  +  %12 = fmul fast float %8, %4
  +  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %9)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
  +  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %10)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
  +  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %11)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
  +  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %12)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
     ret void
These changes also show in ISG1, PSV0, STAT, HASH; --all lists the fields.

"#]],
    );
    assert_eq!(
        said.split_inclusive('\n').filter(|line| !line.starts_with(' ')).collect::<String>(),
        "instructions 20 → 17, live values 6 → 8, floats 9 → 4, signature loads 6 → 8
input `NORMAL`: type changed from `float3` to `float4`
input `NORMAL`: use changed from z to xyzw
input `OBJECT` was removed from register 3
the program's code changed, and went from 1424 to 1340 bytes
function `main`: 13 lines removed, 10 added
These changes also show in ISG1, PSV0, STAT, HASH; --all lists the fields.
"
    );
    let all = diff(&old, &new, &[&"--all"]).expect(1).stdout;
    assert!(all.contains("PSV0 inputs[2].columns changed from 3 to 4\n") && !all.contains("also show"), "{all}");
}

#[test]
fn fxcs_instructions_are_compared_exactly() {
    let program = |body: &str| {
        let program = dxschema_fxc::Program::parse(&format!("ps_5_0\ndcl_output o0.x\n{body}\nret")).unwrap();
        edited(&ContainerBuf::new().to_bytes().unwrap(), |it| it.set_data(PartType::SHEX, program.to_bytes().unwrap()))
    };
    let said = diff(&program("mov o0.x, l(0.5)"), &program("mov o0.x, l(0.50000006)"), &[&"--json"]).expect(1).json();
    let change = said["changes"].as_array().unwrap().last().unwrap();
    assert_eq!(change["message"], "the program: 1 line removed, 1 added");
    let signs: String =
        change["hunks"][0].as_array().unwrap().iter().map(|line| &line.as_str().unwrap()[..1]).collect();
    assert_eq!(signs, "  -+ ");
}

#[test]
fn the_shaders_of_an_effect_are_compared_one_by_one() {
    let (kept, old, new) = (root("CBV(b0)"), definitions("albedo", 0, &[]), definitions("albedo", 1, &[]));
    let heaps = [[&kept[..], &old].concat(), [&new[..], &kept].concat()];
    let older = heaps.clone().map(|heap| edited(&root(""), |container| container.set_data(PartType::FX10, heap)));
    let newer = heaps.map(|heap| [&0xFEFF_2001_u32.to_le_bytes()[..], &heap].concat());
    for [old, new] in [older, newer] {
        assert_eq!(changes(&old, &new)[1..], ["embedded container 0: binding `albedo` moved from t0 to t1"]);
    }
}

#[test]
fn the_members_of_a_structured_buffer_are_compared() {
    let with_member = |name: &str| {
        let mut part: ResourceDefinitions = parse(&definitions("albedo", 0, &["$Element"])).decode().unwrap().unwrap();
        (part.bindings[0].binding_type, part.bindings[0].register) = (BindingType::STRUCTURED, 1);
        part.buffers[0].buffer_type = BufferType::RESOURCE_BIND_INFO;
        let element = &mut part.buffers[0].variables[0].definition;
        element.class = VariableClass::STRUCT;
        element.members.resize_with(1, Default::default);
        element.members[0].name = name.into();
        edited(&root(""), |container| container.set(&part).unwrap())
    };
    let said = changes(&with_member("range"), &with_member("radius"));
    assert_eq!(said, ["binding `Frame`: member `range` was renamed to `radius`"]);
}

#[test]
fn a_librarys_records_are_compared() {
    let read = |name: &str| std::fs::read(crate::harness::cases().join("operations").join(name)).unwrap();
    let (old, new) = (read("ray_hit_stages.dxil"), read("node_broadcasting.dxil"));
    let name = &dxschema_shader::Reflection::parse(&old).unwrap().records[0].layout.name;
    assert!(changes(&old, &new).contains(&format!("record `{name}` was removed")));
}

#[test]
fn settings_features_and_parts_are_named() {
    let said = changes(&shader("pipelines/blur_cs"), &shader("flags/atomic64_heap")).join("\n");
    snapshot(
        &said,
        str![[r#"
instructions 471 → 6, texture loads 1 → 0, blocks 5 → 1, loops 1 → 0, live values 14 → 2, group-shared bytes 1,248 → 0, loop depth 1 → 0, shared array bytes 1,248 → 0, shared array accesses 64 → 0, atomics 0 → 1, barriers 1 → 0, branches 2 → 0, floats 116 → 0, ints 166 → 0, texture stores 1 → 0
the shader model changed from 6.0 to 6.6
thread group changed from 64x1x1 to 8x1x1
required feature Int64Ops was added
required feature ResourceDescriptorHeapIndexing was added
required feature AtomicInt64OnHeapResource was added
binding `Blur` was removed from b0
binding `source` was removed from t0
binding `target` was removed from u0
the program's code changed, and went from 3860 to 1216 bytes
PSV0 group_shared_bytes changed from 1248 to 0
the global variables: 1 line removed, 0 added
  -@"\01?cache@@3PAV?$vector@M$03@@A.v.1dim" = addrspace(3) global [312 x float] undef, align 4
function `main`: 474 lines removed, 5 added
   define void @main() {
  -  %1 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)  ; CreateHandle(resourceClass,rangeId,index,nonUniformIndex)
  -  %2 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)  ; CreateHandle(resourceClass,rangeId,index,nonUniformIndex)
  -  %3 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)  ; CreateHandle(resourceClass,rangeId,index,nonUniformIndex)
  -  %4 = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)  ; FlattenedThreadIdInGroup()
  -  %5 = call i32 @dx.op.groupId.i32(i32 94, i32 0)  ; GroupId(component)
  -  %6 = call i32 @dx.op.groupId.i32(i32 94, i32 1)  ; GroupId(component)
  -  %7 = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %3, i32 0)  ; CBufferLoadLegacy(handle,regIndex)
  -  %8 = extractvalue %dx.types.CBufRet.i32 %7, 0
  -  %9 = extractvalue %dx.types.CBufRet.i32 %7, 1
  -  %10 = shl i32 %5, 6
  -  %11 = mul i32 %8, %10
  -  %12 = mul i32 %9, %10
  -  %13 = mul i32 %9, %6
  -  %14 = mul i32 %8, %6
  -  %15 = add i32 %13, %11
  -  %16 = add i32 %14, %12
  -  %17 = icmp slt i32 %4, 78
  -  br i1 %17, label %18, label %57
  -; <label>:18                                      ; preds = %0
  -  br label %19
  -; <label>:19                                      ; preds = %19, %18
  -  %20 = phi i32 [ %54, %19 ], [ %4, %18 ]
  -  %21 = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %3, i32 0)  ; CBufferLoadLegacy(handle,regIndex)
  -  %22 = extractvalue %dx.types.CBufRet.i32 %21, 2
  -  %23 = extractvalue %dx.types.CBufRet.i32 %21, 3
  -  %24 = add i32 %22, -1
  -  %25 = add i32 %23, -1
  -  %26 = extractvalue %dx.types.CBufRet.i32 %21, 0
  -  %27 = extractvalue %dx.types.CBufRet.i32 %21, 1
  -  %28 = add nsw i32 %20, -7
  -  %29 = mul i32 %26, %28
  -  %30 = mul i32 %27, %28
  -  %31 = add i32 %29, %15
  -  %32 = add i32 %30, %16
  -  %33 = call i32 @dx.op.binary.i32(i32 37, i32 %31, i32 0)  ; IMax(a,b)
  -  %34 = call i32 @dx.op.binary.i32(i32 37, i32 %32, i32 0)  ; IMax(a,b)
  -  %35 = call i32 @dx.op.binary.i32(i32 38, i32 %33, i32 %24)  ; IMin(a,b)
  -  %36 = call i32 @dx.op.binary.i32(i32 38, i32 %34, i32 %25)  ; IMin(a,b)
  -  %37 = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %2, i32 0, i32 %35, i32 %36, i32 undef, i32 undef, i32 undef, i32 undef)  ; TextureLoad(srv,mipLevelOrSampleCount,coord0,coord1,coord2,offset0,offset1,offset2)
  -  %38 = extractvalue %dx.types.ResRet.f32 %37, 0
  -  %39 = extractvalue %dx.types.ResRet.f32 %37, 1
  -  %40 = extractvalue %dx.types.ResRet.f32 %37, 2
  -  %41 = extractvalue %dx.types.ResRet.f32 %37, 3
  -  %42 = mul i32 %20, 4
  -  %43 = add i32 0, %42
  -  %44 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %43
  -  store float %38, float addrspace(3)* %44, align 4
  -  %45 = mul i32 %20, 4
  -  %46 = add i32 1, %45
  -  %47 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %46
  -  store float %39, float addrspace(3)* %47, align 4
  -  %48 = mul i32 %20, 4
  -  %49 = add i32 2, %48
  -  %50 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %49
  -  store float %40, float addrspace(3)* %50, align 4
  -  %51 = mul i32 %20, 4
  -  %52 = add i32 3, %51
  -  %53 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %52
  -  store float %41, float addrspace(3)* %53, align 4
  -  %54 = add nsw i32 %20, 64
  -  %55 = icmp slt i32 %54, 78
  -  br i1 %55, label %19, label %56
  -; <label>:56                                      ; preds = %19
  -  br label %57
  -; <label>:57                                      ; preds = %56, %0
  -  call void @dx.op.barrier(i32 80, i32 9)  ; Barrier(barrierMode)
  -  %58 = mul i32 %4, 4
  -  %59 = add i32 0, %58
  -  %60 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %59
  -  %61 = load float, float addrspace(3)* %60, align 4
  -  %62 = mul i32 %4, 4
  -  %63 = add i32 1, %62
  -  %64 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %63
  -  %65 = load float, float addrspace(3)* %64, align 4
  -  %66 = mul i32 %4, 4
  -  %67 = add i32 2, %66
  -  %68 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %67
  -  %69 = load float, float addrspace(3)* %68, align 4
  -  %70 = mul i32 %4, 4
  -  %71 = add i32 3, %70
  -  %72 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %71
  -  %73 = load float, float addrspace(3)* %72, align 4
  -  %74 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 2)  ; CBufferLoadLegacy(handle,regIndex)
  -  %75 = extractvalue %dx.types.CBufRet.f32 %74, 3
  -  %76 = fmul fast float %75, %61
  -  %77 = fmul fast float %75, %65
  -  %78 = fmul fast float %75, %69
  -  %79 = fmul fast float %75, %73
  -  %80 = add i32 %4, 1
  -  %81 = mul i32 %80, 4
  -  %82 = add i32 0, %81
  -  %83 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %82
  -  %84 = load float, float addrspace(3)* %83, align 4
  -  %85 = mul i32 %80, 4
  -  %86 = add i32 1, %85
  -  %87 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %86
  -  %88 = load float, float addrspace(3)* %87, align 4
  -  %89 = mul i32 %80, 4
  -  %90 = add i32 2, %89
  -  %91 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %90
  -  %92 = load float, float addrspace(3)* %91, align 4
  -  %93 = mul i32 %80, 4
  -  %94 = add i32 3, %93
  -  %95 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %94
  -  %96 = load float, float addrspace(3)* %95, align 4
  -  %97 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 2)  ; CBufferLoadLegacy(handle,regIndex)
  -  %98 = extractvalue %dx.types.CBufRet.f32 %97, 2
  -  %99 = fmul fast float %98, %84
  -  %100 = fmul fast float %98, %88
  -  %101 = fmul fast float %98, %92
  -  %102 = fmul fast float %98, %96
  -  %103 = fadd fast float %99, %76
  -  %104 = fadd fast float %100, %77
  -  %105 = fadd fast float %101, %78
  -  %106 = fadd fast float %102, %79
  -  %107 = add i32 %4, 2
  -  %108 = mul i32 %107, 4
  -  %109 = add i32 0, %108
  -  %110 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %109
  -  %111 = load float, float addrspace(3)* %110, align 4
  -  %112 = mul i32 %107, 4
  -  %113 = add i32 1, %112
  -  %114 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %113
  -  %115 = load float, float addrspace(3)* %114, align 4
  -  %116 = mul i32 %107, 4
  -  %117 = add i32 2, %116
  -  %118 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %117
  -  %119 = load float, float addrspace(3)* %118, align 4
  -  %120 = mul i32 %107, 4
  -  %121 = add i32 3, %120
  -  %122 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %121
  -  %123 = load float, float addrspace(3)* %122, align 4
  -  %124 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 2)  ; CBufferLoadLegacy(handle,regIndex)
  -  %125 = extractvalue %dx.types.CBufRet.f32 %124, 1
  -  %126 = fmul fast float %125, %111
  -  %127 = fmul fast float %125, %115
  -  %128 = fmul fast float %125, %119
  -  %129 = fmul fast float %125, %123
  -  %130 = fadd fast float %103, %126
  -  %131 = fadd fast float %104, %127
  -  %132 = fadd fast float %105, %128
  -  %133 = fadd fast float %106, %129
  -  %134 = add i32 %4, 3
  -  %135 = mul i32 %134, 4
  -  %136 = add i32 0, %135
  -  %137 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %136
  -  %138 = load float, float addrspace(3)* %137, align 4
  -  %139 = mul i32 %134, 4
  -  %140 = add i32 1, %139
  -  %141 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %140
  -  %142 = load float, float addrspace(3)* %141, align 4
  -  %143 = mul i32 %134, 4
  -  %144 = add i32 2, %143
  -  %145 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %144
  -  %146 = load float, float addrspace(3)* %145, align 4
  -  %147 = mul i32 %134, 4
  -  %148 = add i32 3, %147
  -  %149 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %148
  -  %150 = load float, float addrspace(3)* %149, align 4
  -  %151 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 2)  ; CBufferLoadLegacy(handle,regIndex)
  -  %152 = extractvalue %dx.types.CBufRet.f32 %151, 0
  -  %153 = fmul fast float %152, %138
  -  %154 = fmul fast float %152, %142
  -  %155 = fmul fast float %152, %146
  -  %156 = fmul fast float %152, %150
  -  %157 = fadd fast float %130, %153
  -  %158 = fadd fast float %131, %154
  -  %159 = fadd fast float %132, %155
  -  %160 = fadd fast float %133, %156
  -  %161 = add i32 %4, 4
  -  %162 = mul i32 %161, 4
  -  %163 = add i32 0, %162
  -  %164 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %163
  -  %165 = load float, float addrspace(3)* %164, align 4
  -  %166 = mul i32 %161, 4
  -  %167 = add i32 1, %166
  -  %168 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %167
  -  %169 = load float, float addrspace(3)* %168, align 4
  -  %170 = mul i32 %161, 4
  -  %171 = add i32 2, %170
  -  %172 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %171
  -  %173 = load float, float addrspace(3)* %172, align 4
  -  %174 = mul i32 %161, 4
  -  %175 = add i32 3, %174
  -  %176 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %175
  -  %177 = load float, float addrspace(3)* %176, align 4
  -  %178 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 1)  ; CBufferLoadLegacy(handle,regIndex)
  -  %179 = extractvalue %dx.types.CBufRet.f32 %178, 3
  -  %180 = fmul fast float %179, %165
  -  %181 = fmul fast float %179, %169
  -  %182 = fmul fast float %179, %173
  -  %183 = fmul fast float %179, %177
  -  %184 = fadd fast float %157, %180
  -  %185 = fadd fast float %158, %181
  -  %186 = fadd fast float %159, %182
  -  %187 = fadd fast float %160, %183
  -  %188 = add i32 %4, 5
  -  %189 = mul i32 %188, 4
  -  %190 = add i32 0, %189
  -  %191 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %190
  -  %192 = load float, float addrspace(3)* %191, align 4
  -  %193 = mul i32 %188, 4
  -  %194 = add i32 1, %193
  -  %195 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %194
  -  %196 = load float, float addrspace(3)* %195, align 4
  -  %197 = mul i32 %188, 4
  -  %198 = add i32 2, %197
  -  %199 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %198
  -  %200 = load float, float addrspace(3)* %199, align 4
  -  %201 = mul i32 %188, 4
  -  %202 = add i32 3, %201
  -  %203 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %202
  -  %204 = load float, float addrspace(3)* %203, align 4
  -  %205 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 1)  ; CBufferLoadLegacy(handle,regIndex)
  -  %206 = extractvalue %dx.types.CBufRet.f32 %205, 2
  -  %207 = fmul fast float %206, %192
  -  %208 = fmul fast float %206, %196
  -  %209 = fmul fast float %206, %200
  -  %210 = fmul fast float %206, %204
  -  %211 = fadd fast float %184, %207
  -  %212 = fadd fast float %185, %208
  -  %213 = fadd fast float %186, %209
  -  %214 = fadd fast float %187, %210
  -  %215 = add i32 %4, 6
  -  %216 = mul i32 %215, 4
  -  %217 = add i32 0, %216
  -  %218 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %217
  -  %219 = load float, float addrspace(3)* %218, align 4
  -  %220 = mul i32 %215, 4
  -  %221 = add i32 1, %220
  -  %222 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %221
  -  %223 = load float, float addrspace(3)* %222, align 4
  -  %224 = mul i32 %215, 4
  -  %225 = add i32 2, %224
  -  %226 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %225
  -  %227 = load float, float addrspace(3)* %226, align 4
  -  %228 = mul i32 %215, 4
  -  %229 = add i32 3, %228
  -  %230 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %229
  -  %231 = load float, float addrspace(3)* %230, align 4
  -  %232 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 1)  ; CBufferLoadLegacy(handle,regIndex)
  -  %233 = extractvalue %dx.types.CBufRet.f32 %232, 1
  -  %234 = fmul fast float %233, %219
  -  %235 = fmul fast float %233, %223
  -  %236 = fmul fast float %233, %227
  -  %237 = fmul fast float %233, %231
  -  %238 = fadd fast float %211, %234
  -  %239 = fadd fast float %212, %235
  -  %240 = fadd fast float %213, %236
  -  %241 = fadd fast float %214, %237
  -  %242 = add i32 %4, 7
  -  %243 = mul i32 %242, 4
  -  %244 = add i32 0, %243
  -  %245 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %244
  -  %246 = load float, float addrspace(3)* %245, align 4
  -  %247 = mul i32 %242, 4
  -  %248 = add i32 1, %247
  -  %249 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %248
  -  %250 = load float, float addrspace(3)* %249, align 4
  -  %251 = mul i32 %242, 4
  -  %252 = add i32 2, %251
  -  %253 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %252
  -  %254 = load float, float addrspace(3)* %253, align 4
  -  %255 = mul i32 %242, 4
  -  %256 = add i32 3, %255
  -  %257 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %256
  -  %258 = load float, float addrspace(3)* %257, align 4
  -  %259 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 1)  ; CBufferLoadLegacy(handle,regIndex)
  -  %260 = extractvalue %dx.types.CBufRet.f32 %259, 0
  -  %261 = fmul fast float %260, %246
  -  %262 = fmul fast float %260, %250
  -  %263 = fmul fast float %260, %254
  -  %264 = fmul fast float %260, %258
  -  %265 = fadd fast float %238, %261
  -  %266 = fadd fast float %239, %262
  -  %267 = fadd fast float %240, %263
  -  %268 = fadd fast float %241, %264
  -  %269 = add i32 %4, 8
  -  %270 = mul i32 %269, 4
  -  %271 = add i32 0, %270
  -  %272 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %271
  -  %273 = load float, float addrspace(3)* %272, align 4
  -  %274 = mul i32 %269, 4
  -  %275 = add i32 1, %274
  -  %276 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %275
  -  %277 = load float, float addrspace(3)* %276, align 4
  -  %278 = mul i32 %269, 4
  -  %279 = add i32 2, %278
  -  %280 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %279
  -  %281 = load float, float addrspace(3)* %280, align 4
  -  %282 = mul i32 %269, 4
  -  %283 = add i32 3, %282
  -  %284 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %283
  -  %285 = load float, float addrspace(3)* %284, align 4
  -  %286 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 1)  ; CBufferLoadLegacy(handle,regIndex)
  -  %287 = extractvalue %dx.types.CBufRet.f32 %286, 1
  -  %288 = fmul fast float %287, %273
  -  %289 = fmul fast float %287, %277
  -  %290 = fmul fast float %287, %281
  -  %291 = fmul fast float %287, %285
  -  %292 = fadd fast float %265, %288
  -  %293 = fadd fast float %266, %289
  -  %294 = fadd fast float %267, %290
  -  %295 = fadd fast float %268, %291
  -  %296 = add i32 %4, 9
  -  %297 = mul i32 %296, 4
  -  %298 = add i32 0, %297
  -  %299 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %298
  -  %300 = load float, float addrspace(3)* %299, align 4
  -  %301 = mul i32 %296, 4
  -  %302 = add i32 1, %301
  -  %303 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %302
  -  %304 = load float, float addrspace(3)* %303, align 4
  -  %305 = mul i32 %296, 4
  -  %306 = add i32 2, %305
  -  %307 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %306
  -  %308 = load float, float addrspace(3)* %307, align 4
  -  %309 = mul i32 %296, 4
  -  %310 = add i32 3, %309
  -  %311 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %310
  -  %312 = load float, float addrspace(3)* %311, align 4
  -  %313 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 1)  ; CBufferLoadLegacy(handle,regIndex)
  -  %314 = extractvalue %dx.types.CBufRet.f32 %313, 2
  -  %315 = fmul fast float %314, %300
  -  %316 = fmul fast float %314, %304
  -  %317 = fmul fast float %314, %308
  -  %318 = fmul fast float %314, %312
  -  %319 = fadd fast float %292, %315
  -  %320 = fadd fast float %293, %316
  -  %321 = fadd fast float %294, %317
  -  %322 = fadd fast float %295, %318
  -  %323 = add i32 %4, 10
  -  %324 = mul i32 %323, 4
  -  %325 = add i32 0, %324
  -  %326 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %325
  -  %327 = load float, float addrspace(3)* %326, align 4
  -  %328 = mul i32 %323, 4
  -  %329 = add i32 1, %328
  -  %330 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %329
  -  %331 = load float, float addrspace(3)* %330, align 4
  -  %332 = mul i32 %323, 4
  -  %333 = add i32 2, %332
  -  %334 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %333
  -  %335 = load float, float addrspace(3)* %334, align 4
  -  %336 = mul i32 %323, 4
  -  %337 = add i32 3, %336
  -  %338 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %337
  -  %339 = load float, float addrspace(3)* %338, align 4
  -  %340 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 1)  ; CBufferLoadLegacy(handle,regIndex)
  -  %341 = extractvalue %dx.types.CBufRet.f32 %340, 3
  -  %342 = fmul fast float %341, %327
  -  %343 = fmul fast float %341, %331
  -  %344 = fmul fast float %341, %335
  -  %345 = fmul fast float %341, %339
  -  %346 = fadd fast float %319, %342
  -  %347 = fadd fast float %320, %343
  -  %348 = fadd fast float %321, %344
  -  %349 = fadd fast float %322, %345
  -  %350 = add i32 %4, 11
  -  %351 = mul i32 %350, 4
  -  %352 = add i32 0, %351
  -  %353 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %352
  -  %354 = load float, float addrspace(3)* %353, align 4
  -  %355 = mul i32 %350, 4
  -  %356 = add i32 1, %355
  -  %357 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %356
  -  %358 = load float, float addrspace(3)* %357, align 4
  -  %359 = mul i32 %350, 4
  -  %360 = add i32 2, %359
  -  %361 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %360
  -  %362 = load float, float addrspace(3)* %361, align 4
  -  %363 = mul i32 %350, 4
  -  %364 = add i32 3, %363
  -  %365 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %364
  -  %366 = load float, float addrspace(3)* %365, align 4
  -  %367 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 2)  ; CBufferLoadLegacy(handle,regIndex)
  -  %368 = extractvalue %dx.types.CBufRet.f32 %367, 0
  -  %369 = fmul fast float %368, %354
  -  %370 = fmul fast float %368, %358
  -  %371 = fmul fast float %368, %362
  -  %372 = fmul fast float %368, %366
  -  %373 = fadd fast float %346, %369
  -  %374 = fadd fast float %347, %370
  -  %375 = fadd fast float %348, %371
  -  %376 = fadd fast float %349, %372
  -  %377 = add i32 %4, 12
  -  %378 = mul i32 %377, 4
  -  %379 = add i32 0, %378
  -  %380 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %379
  -  %381 = load float, float addrspace(3)* %380, align 4
  -  %382 = mul i32 %377, 4
  -  %383 = add i32 1, %382
  -  %384 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %383
  -  %385 = load float, float addrspace(3)* %384, align 4
  -  %386 = mul i32 %377, 4
  -  %387 = add i32 2, %386
  -  %388 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %387
  -  %389 = load float, float addrspace(3)* %388, align 4
  -  %390 = mul i32 %377, 4
  -  %391 = add i32 3, %390
  -  %392 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %391
  -  %393 = load float, float addrspace(3)* %392, align 4
  -  %394 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 2)  ; CBufferLoadLegacy(handle,regIndex)
  -  %395 = extractvalue %dx.types.CBufRet.f32 %394, 1
  -  %396 = fmul fast float %395, %381
  -  %397 = fmul fast float %395, %385
  -  %398 = fmul fast float %395, %389
  -  %399 = fmul fast float %395, %393
  -  %400 = fadd fast float %373, %396
  -  %401 = fadd fast float %374, %397
  -  %402 = fadd fast float %375, %398
  -  %403 = fadd fast float %376, %399
  -  %404 = add i32 %4, 13
  -  %405 = mul i32 %404, 4
  -  %406 = add i32 0, %405
  -  %407 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %406
  -  %408 = load float, float addrspace(3)* %407, align 4
  -  %409 = mul i32 %404, 4
  -  %410 = add i32 1, %409
  -  %411 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %410
  -  %412 = load float, float addrspace(3)* %411, align 4
  -  %413 = mul i32 %404, 4
  -  %414 = add i32 2, %413
  -  %415 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %414
  -  %416 = load float, float addrspace(3)* %415, align 4
  -  %417 = mul i32 %404, 4
  -  %418 = add i32 3, %417
  -  %419 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %418
  -  %420 = load float, float addrspace(3)* %419, align 4
  -  %421 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 2)  ; CBufferLoadLegacy(handle,regIndex)
  -  %422 = extractvalue %dx.types.CBufRet.f32 %421, 2
  -  %423 = fmul fast float %422, %408
  -  %424 = fmul fast float %422, %412
  -  %425 = fmul fast float %422, %416
  -  %426 = fmul fast float %422, %420
  -  %427 = fadd fast float %400, %423
  -  %428 = fadd fast float %401, %424
  -  %429 = fadd fast float %402, %425
  -  %430 = fadd fast float %403, %426
  -  %431 = add i32 %4, 14
  -  %432 = mul i32 %431, 4
  -  %433 = add i32 0, %432
  -  %434 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %433
  -  %435 = load float, float addrspace(3)* %434, align 4
  -  %436 = mul i32 %431, 4
  -  %437 = add i32 1, %436
  -  %438 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %437
  -  %439 = load float, float addrspace(3)* %438, align 4
  -  %440 = mul i32 %431, 4
  -  %441 = add i32 2, %440
  -  %442 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %441
  -  %443 = load float, float addrspace(3)* %442, align 4
  -  %444 = mul i32 %431, 4
  -  %445 = add i32 3, %444
  -  %446 = getelementptr [312 x float], [312 x float] addrspace(3)* @"\01?cache@@3PAV?$vector@M$03@@A.v.1dim", i32 0, i32 %445
  -  %447 = load float, float addrspace(3)* %446, align 4
  -  %448 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %3, i32 2)  ; CBufferLoadLegacy(handle,regIndex)
  -  %449 = extractvalue %dx.types.CBufRet.f32 %448, 3
  -  %450 = fmul fast float %449, %435
  -  %451 = fmul fast float %449, %439
  -  %452 = fmul fast float %449, %443
  -  %453 = fmul fast float %449, %447
  -  %454 = fadd fast float %427, %450
  -  %455 = fadd fast float %428, %451
  -  %456 = fadd fast float %429, %452
  -  %457 = fadd fast float %430, %453
  -  %458 = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %3, i32 0)  ; CBufferLoadLegacy(handle,regIndex)
  -  %459 = extractvalue %dx.types.CBufRet.i32 %458, 0
  -  %460 = extractvalue %dx.types.CBufRet.i32 %458, 1
  -  %461 = mul i32 %459, %4
  -  %462 = mul i32 %460, %4
  -  %463 = add i32 %461, %15
  -  %464 = add i32 %462, %16
  -  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %1, i32 %463, i32 %464, i32 undef, float %454, float %455, float %456, float %457, i8 15)  ; TextureStore(srv,coord0,coord1,coord2,value0,value1,value2,value3,mask)
  +  %1 = call i32 @dx.op.threadId.i32(i32 93, i32 0)  ; ThreadId(component)
  +  %2 = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 4, i1 false, i1 false)  ; CreateHandleFromHeap(index,samplerHeap,nonUniformIndex)
  +  %3 = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %2, %dx.types.ResourceProperties { i32 4108, i32 8 })  ; AnnotateHandle(res,props)  resource: RWStructuredBuffer<stride=8>
  +  %4 = zext i32 %1 to i64
  +  %5 = call i64 @dx.op.atomicBinOp.i64(i32 78, %dx.types.Handle %3, i32 0, i32 0, i32 0, i32 undef, i64 %4)  ; AtomicBinOp(handle,atomicOp,offset0,offset1,offset2,newValue)
     ret void
"#]],
    );

    let old = shader("stages/private_data");
    let new = edited(&old, |container| {
        container.remove(PartType::PRIV);
        container.set_data(b"ENGN", vec![1]);
    });
    assert_eq!(changes(&old, &new), ["part PRIV (Private data) was removed", "part ENGN was added"]);

    let old = shader("pipelines/lit_ps");
    assert_eq!(
        changes(&old, &edited(&old, |container| assert!(container.remove(PartType::STAT)))),
        ["the names of bindings and members are now stripped", "part STAT (Reflection or statistics) was removed"]
    );
}

#[test]
fn root_parameters_are_followed_by_their_registers() {
    let old = root("CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 2)), StaticSampler(s0)");
    let new = root("SRV(t9), CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 3)), StaticSampler(s0, minLOD = 1)");
    assert_eq!(
        changes(&old, &new),
        [
            "the root signature: parameter `CBV(b0)` moved from index 0 to index 1",
            "the root signature: parameter `DescriptorTable(t0)` moved from index 1 to index 2",
            "the root signature: parameter `DescriptorTable(t0)`: the range at t0: count changed from 2 to 3",
            "the root signature: the static sampler at s0: min lod changed from 0.0 to 1.0",
            "the root signature: parameter `SRV(t9)` was added at index 0",
        ]
    );
    assert_eq!(
        changes(&root("CBV(b0)"), &root("CBV(b1)")),
        ["the root signature: parameter `CBV(b0)` became `CBV(b1)`"]
    );
}

#[test]
fn what_reflection_does_not_see_is_reported_by_field() {
    let old = shader("pipelines/lit_ps");
    let new = with_model(&old, PartType::PSV0, |state: &mut PipelineState| state.bindings[0].upper_bound = 5);
    assert_eq!(changes(&old, &new), ["PSV0 bindings[0].upper_bound changed from 0 to 5"]);
    let new = with_model(&old, PartType::PSV0, |state: &mut PipelineState| drop(state.bindings.remove(0)));
    assert_eq!(changes(&old, &new), ["PSV0 bindings[0] was removed"]);
    let new = with_model(&old, PartType::ISG1, |part: &mut SignaturePart| part.elements[1].name = "\x1b[2J".into());
    assert_eq!(changes(&old, &new), [r"input `POSITION` was renamed to `\u{1b}[2J`"]);

    let run = diff(&old, &damaged_container(), &[]).expect(1);
    snapshot(
        &run.stdout,
        file!["../../snapshots/containers_diff/what_reflection_does_not_see_is_reported_by_field.txt"],
    );
}

#[test]
fn layout_is_no_difference_but_the_kind_of_digest_is() {
    let old = shader("pipelines/lit_ps");
    assert_eq!(diff(&old, &old, &[]).expect(0).stdout, "The containers are identical.\n");
    let reordered = edited(&old, |container| container.parts.reverse());
    let said = diff(&old, &reordered, &[]).expect(0).stdout;
    assert_eq!(said, "The meaning is the same. Only the layout differs: the order of the parts.\n");

    let mut unsigned = old.clone();
    unsigned[4..20].fill(0);
    assert_eq!(changes(&old, &unsigned), ["only the digest changed, from retail to unsigned"]);
    assert_eq!(
        changes(&old, &[&old[..], b"more"].concat()),
        ["the data past the container's stated size changed, and went from 0 to 4 bytes"]
    );
    piped("diff - -", &old).expect(2);
    diff(&old, b"text", &[]).expect(1);
}

#[test]
fn a_changed_bit_in_any_part_is_never_called_identical() {
    let old = shader("stages/lib_subobjects");
    for (index, part) in parse(&old).parts().enumerate() {
        for at in (0..part.data().len()).step_by(part.data().len() / 8 + 1) {
            let new = edited(&old, |container| container.parts[index].data[at] ^= 2);
            let run = diff(&old, &new, &[]);
            let models = |bytes: &[u8]| piped("inspect - --json", bytes).json()["parts"].clone();
            assert_eq!(run.status, i32::from(models(&old) != models(&new)), "{} {at}: {}", part.tag(), run.stdout);
        }
    }
}

#[test]
fn neighbours_in_the_corpus_differ_unless_their_parts_are_equal() {
    for pair in containers().windows(2) {
        let [(path, old), (_, new)] = pair else { unreachable!() };
        let run = diff(old, new, &[]);
        assert_eq!((run.status, &*run.stderr), (i32::from(old != new), ""), "{path:?}: {}", run.stdout);
    }
}
