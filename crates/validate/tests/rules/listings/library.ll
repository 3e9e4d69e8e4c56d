; A library with a miss shader and a node.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Payload = type { <4 x float> }

define void @miss(%Payload* %payload) {
  ret void
}

define void @node() {
  ret void ; of the node
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3, !4, !5}

!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 10}
!2 = !{!"lib", i32 6, i32 8}
!3 = !{null, !"", null, null, null}
!4 = !{void (%Payload*)* @miss, !"miss", null, null, !{i32 8, i32 11, i32 6, i32 16}}
!5 = !{void ()* @node, !"node", null, null, !{i32 8, i32 15, i32 13, i32 3, i32 20, !{!6}, i32 4, !{i32 1, i32 1, i32 1}}}
!6 = !{i32 1, i32 33, i32 2, !{i32 0, i32 4, i32 2, i32 4}}
