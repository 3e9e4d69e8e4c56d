; A pixel shader that uses each kind of resource once.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
%dx.types.Dimensions = type { i32, i32, i32, i32 }
%Texel = type { float }
%Word = type { i32 }

define void @main() {
  %image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %samples = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 1, i32 1, i1 false)
  %volume = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 2, i32 2, i1 false)
  %cube = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 3, i32 3, i1 false)
  %canvas = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %items = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  %bytes = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 2, i32 2, i1 false)
  %constants = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %plain = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %shadow = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 1, i32 1, i1 false)

  %size = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %image, i32 0)
  %n = extractvalue %dx.types.Dimensions %size, 1
  %row = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %constants, i32 0)
  %u = extractvalue %dx.types.CBufRet.f32 %row, 0
  %biased = call %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %image, %dx.types.Handle %plain, float %u, float %u, float undef, float undef, i32 -8, i32 7, i32 undef, float -16.0, float undef)
  %status = extractvalue %dx.types.ResRet.f32 %biased, 4
  %mapped = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %status)
  %lit = call %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %cube, %dx.types.Handle %shadow, float %u, float %u, float %u, float undef, i32 undef, i32 undef, i32 undef, float 0.5)
  %quad = call %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32 73, %dx.types.Handle %image, %dx.types.Handle %plain, float %u, float %u, float undef, float undef, i32 %n, i32 %n, i32 0)
  %level = call float @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %volume, %dx.types.Handle %plain, float %u, float %u, float %u, i1 true)
  %one = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %samples, i32 3, i32 %n, i32 %n, i32 undef, i32 undef, i32 undef, i32 undef)
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %canvas, i32 %n, i32 %n, i32 undef, float %u, float %u, float %u, float %u, i8 15)
  %slot = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %items, i8 1)
  %item = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %items, i32 %slot, i32 0)
  call void @dx.op.rawBufferStore.f32(i32 140, %dx.types.Handle %bytes, i32 %n, i32 undef, float %level, float undef, float undef, float undef, i8 1, i32 4)
  %old = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %bytes, i32 0, i32 %n, i32 undef, i32 undef, i32 1)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
declare %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float, float)
declare i1 @dx.op.checkAccessFullyMapped.i32(i32, i32)
declare %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32)
declare float @dx.op.calculateLOD.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
declare void @dx.op.rawBufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8, i32)
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 2}
!1 = !{i32 1, i32 10}
!2 = !{!"ps", i32 6, i32 2}
!3 = !{void ()* @main, !"main", null, !4, !{i32 0, i64 4112}}
!4 = !{!{!10, !11, !12, !13}, !{!20, !21, !22}, !{!30}, !{!40, !41}}
!10 = !{i32 0, %Texel* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!11 = !{i32 1, %Texel* undef, !"samples", i32 0, i32 1, i32 1, i32 3, i32 0, !{i32 0, i32 9}}
!12 = !{i32 2, %Texel* undef, !"volume", i32 0, i32 2, i32 1, i32 4, i32 0, !{i32 0, i32 9}}
!13 = !{i32 3, %Texel* undef, !"cube", i32 0, i32 3, i32 1, i32 5, i32 0, !{i32 0, i32 9}}
!20 = !{i32 0, %Texel* undef, !"canvas", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
!21 = !{i32 1, %Texel* undef, !"items", i32 0, i32 1, i32 1, i32 12, i1 false, i1 true, i1 false, !{i32 1, i32 4}}
!22 = !{i32 2, %Word* undef, !"bytes", i32 0, i32 2, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!30 = !{i32 0, %Texel* undef, !"constants", i32 0, i32 0, i32 1, i32 4, null}
!40 = !{i32 0, %Word* undef, !"plain", i32 0, i32 0, i32 1, i32 0, null}
!41 = !{i32 1, %Word* undef, !"shadow", i32 0, i32 1, i32 1, i32 1, null}
