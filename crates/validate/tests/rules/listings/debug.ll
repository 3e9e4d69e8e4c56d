; A library that keeps its debug information in the program, all but `llvm.dbg.cu`.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @twice(i32 %x) {
  call void @llvm.dbg.value(metadata i32 %x, i64 0, metadata !16, metadata !DIExpression(DW_OP_bit_piece, 0, 32)), !dbg !17
  ret void, !dbg !18
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata) nounwind readnone

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}
!llvm.module.flags = !{!4}

!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 10}
!2 = !{!"lib", i32 6, i32 8}
!3 = !{null, !"", null, null, null}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !11, emissionKind: 1, subprograms: !{!12, !19})
!11 = !DIFile(filename: "twice.hlsl", directory: "")
!12 = !DISubprogram(name: "twice", scope: !10, file: !11, line: 1, type: !13, function: void (i32)* @twice)
!13 = !DISubroutineType(types: !{null, !15})
!14 = !DIBasicType(name: "uint64_t", size: 64, align: 64, encoding: DW_ATE_unsigned)
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "Wide", file: !11, baseType: !14)
!16 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "x", arg: 1, scope: !12, file: !11, line: 1, type: !15)
!17 = !DILocation(line: 1, column: 17, scope: !12)
!18 = !DILocation(line: 3, column: 1, scope: !DILexicalBlock(scope: !12, file: !11, line: 2, column: 1))
!19 = !DISubprogram(name: "inlined", scope: !11, file: !11, line: 9, type: !13)
