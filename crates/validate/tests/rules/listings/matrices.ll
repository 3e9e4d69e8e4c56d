; A compute shader that multiplies matrices. Their names say nothing: the last five nodes do.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.LinAlgMatrixA = type { i8* }
%dx.types.LinAlgMatrixB = type { i8* }
%dx.types.LinAlgMatrixC = type { i8* }
%dx.types.LinAlgMatrixD = type { i8* }
%dx.types.LinAlgMatrixW = type { i8* }
%Word = type { i32 }

define void @main() {
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %input = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %output = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })

  %a = call %dx.types.LinAlgMatrixA @dx.op.linAlgMatrixLoadFromDescriptor.mA(i32 -2147483634, %dx.types.Handle %input, i32 0, i32 32, i32 0, i32 128)
  %b = call %dx.types.LinAlgMatrixB @dx.op.linAlgFillMatrix.mB.f32(i32 -2147483636, float 1.0)
  %c = call %dx.types.LinAlgMatrixC @dx.op.linAlgMatrixMultiply.mC.mA.mB(i32 -2147483625, %dx.types.LinAlgMatrixA %a, %dx.types.LinAlgMatrixB %b)
  %d = call %dx.types.LinAlgMatrixD @dx.op.linAlgMatrixMultiplyAccumulate.mD.mA.mB.mC(i32 -2147483637, %dx.types.LinAlgMatrixA %a, %dx.types.LinAlgMatrixB %b, %dx.types.LinAlgMatrixC %c)
  %sum = call %dx.types.LinAlgMatrixD @dx.op.linAlgMatrixAccumulate.mD.mD.mA(i32 -2147483624, %dx.types.LinAlgMatrixD %d, %dx.types.LinAlgMatrixA %a)
  call void @dx.op.linAlgMatrixStoreToDescriptor.mD(i32 -2147483628, %dx.types.LinAlgMatrixD %sum, %dx.types.Handle %output, i32 0, i32 32, i32 1, i32 256)
  %w = call %dx.types.LinAlgMatrixW @dx.op.linAlgMatrixLoadFromDescriptor.mW(i32 -2147483634, %dx.types.Handle %input, i32 0, i32 0, i32 2, i32 128)
  %y = call <4 x float> @dx.op.linAlgMatVecMulAdd.v4f32.mW.v8f32.v4f32(i32 -2147483622, %dx.types.LinAlgMatrixW %w, i1 true, <8 x float> zeroinitializer, i32 9, <4 x float> zeroinitializer)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.LinAlgMatrixA @dx.op.linAlgMatrixLoadFromDescriptor.mA(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixB @dx.op.linAlgFillMatrix.mB.f32(i32, float)
declare %dx.types.LinAlgMatrixC @dx.op.linAlgMatrixMultiply.mC.mA.mB(i32, %dx.types.LinAlgMatrixA, %dx.types.LinAlgMatrixB)
declare %dx.types.LinAlgMatrixD @dx.op.linAlgMatrixMultiplyAccumulate.mD.mA.mB.mC(i32, %dx.types.LinAlgMatrixA, %dx.types.LinAlgMatrixB, %dx.types.LinAlgMatrixC)
declare %dx.types.LinAlgMatrixD @dx.op.linAlgMatrixAccumulate.mD.mD.mA(i32, %dx.types.LinAlgMatrixD, %dx.types.LinAlgMatrixA)
declare void @dx.op.linAlgMatrixStoreToDescriptor.mD(i32, %dx.types.LinAlgMatrixD, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixW @dx.op.linAlgMatrixLoadFromDescriptor.mW(i32, %dx.types.Handle, i32, i32, i32, i32)
declare <4 x float> @dx.op.linAlgMatVecMulAdd.v4f32.mW.v8f32.v4f32(i32, %dx.types.LinAlgMatrixW, i1, <8 x float>, i32, <4 x float>)

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!dx.targetTypes = !{!10, !11, !12, !13, !14}

!0 = !{i32 1, i32 10}
!1 = !{!"cs", i32 6, i32 10}
!2 = !{void ()* @main, !"main", null, !{!{!3}, !{!4}, null, null}, !{i32 0, i64 8589934608, i32 4, !{i32 32, i32 1, i32 1}}}
!3 = !{i32 0, %Word* undef, !"input", i32 0, i32 0, i32 1, i32 11, i32 0, null}
!4 = !{i32 0, %Word* undef, !"output", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
; The type, its components, rows, columns, use and scope.
!10 = !{%dx.types.LinAlgMatrixA undef, i32 9, i32 8, i32 8, i32 0, i32 1}
!11 = !{%dx.types.LinAlgMatrixB undef, i32 9, i32 8, i32 8, i32 1, i32 1}
!12 = !{%dx.types.LinAlgMatrixC undef, i32 9, i32 8, i32 8, i32 2, i32 1}
!13 = !{%dx.types.LinAlgMatrixD undef, i32 9, i32 8, i32 8, i32 2, i32 1}
!14 = !{%dx.types.LinAlgMatrixW undef, i32 9, i32 4, i32 8, i32 0, i32 0}
