; A hull shader that only gives isolines their two factors.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @main() {
  ret void
}

define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0, float 1.0)
  ret void
}

declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 10}
!2 = !{!"hs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", !4, null, !8}
!4 = !{!5, !6, !7}
!5 = !{} ; inputs
!6 = !{} ; outputs
!7 = !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}} ; patch constants or primitives
!8 = !{i32 3, !{void ()* @patch, i32 4, i32 3, i32 1, i32 1, i32 2, float 64.0}} ; properties
