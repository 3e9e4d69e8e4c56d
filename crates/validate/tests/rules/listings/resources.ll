; A compute shader that declares a resource of each class.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Texture = type { <4 x float> }
%Buffer = type { i32 }
%Constants = type { <4 x float>, float, [2 x float] }
%Sampler = type { i32 }

define void @main() {
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 10}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", !4, !9, !8}
!4 = !{!5, !6, !7}
!5 = !{} ; inputs
!6 = !{} ; outputs
!7 = !{} ; patch constants or primitives
!8 = !{i32 0, i64 16, i32 4, !{i32 8, i32 8, i32 1}} ; properties
!9 = !{!{!10}, !{!11}, !{!12}, !{!13}}
!10 = !{i32 0, %Texture* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!11 = !{i32 0, %Buffer* undef, !"items", i32 0, i32 0, i32 1, i32 12, i1 false, i1 false, i1 false, !{i32 1, i32 4}}
!12 = !{i32 0, %Constants* undef, !"constants", i32 0, i32 0, i32 1, i32 52, null}
!13 = !{i32 0, %Sampler* undef, !"linear", i32 0, i32 0, i32 1, i32 0, null}

!dx.typeAnnotations = !{!14}
!14 = !{i32 0, %Constants undef, !{i32 52, !15, !16, !17}}
!15 = !{i32 6, !"tint", i32 3, i32 0, i32 7, i32 9}
!16 = !{i32 6, !"scale", i32 3, i32 16, i32 7, i32 9}
!17 = !{i32 6, !"weights", i32 3, i32 32, i32 7, i32 9}
