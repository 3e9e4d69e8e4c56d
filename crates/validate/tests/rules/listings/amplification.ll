; An amplification shader that launches one group.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Payload = type { [4 x i32] }

define void @main() {
  %payload = alloca %Payload
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload)
  ret void
}

declare void @dx.op.dispatchMesh.Payload(i32, i32, i32, i32, %Payload*)

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 10}
!2 = !{!"as", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 10, !{!{i32 8, i32 1, i32 1}, i32 16}}}
