target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

module asm "first"
module asm "second"

%0 = type { i8, i1 }
%list = type { i32, %list* }
%"odd name" = type <{ half, [2 x %0] }>
%hidden = type opaque

$shared = comdat largest

$group = comdat any

@head = global %list { i32 1, %list* @head }, align 4
@packed = internal unnamed_addr addrspace(3) constant %"odd name" <{ half 0xH3C00, [2 x %0] zeroinitializer }>, section "fast", comdat($group)
@secret = external hidden thread_local(initialexec) externally_initialized global %hidden
@0 = private constant [4 x i8] c"a\22\5C\00"
@table = weak_odr dllexport global [3 x float] [float 1.000000e+00, float 0x3FB99999A0000000, float 0x7FF8000000000000]
@numbers = common global { i128, i128, i1, double, double } zeroinitializer
@wide = appending global [2 x i128] [i128 -18446744073709551617, i128 170141183460469231731687303715884105727]
@floats = linkonce global { x86_fp80, fp128, ppc_fp128, double, double } { x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000, double -2.500000e-100, double 0x400921FB54442D18 }
@mixed = extern_weak global <2 x i1>
@sum = global i32 add nuw (i32 ptrtoint (%list* @head to i32), i32 4)
@choice = global float* select (i1 icmp ult (i32 ptrtoint (%list* @head to i32), i32 64), float* getelementptr inbounds ([3 x float], [3 x float]* @table, i32 0, i32 1), float* null)
@lanes = global <2 x i32> <i32 ptrtoint (%list* @head to i32), i32 undef>
@lane = global i32 extractelement (<2 x i32> <i32 1, i32 2>, i32 ptrtoint (%list* @head to i32))
@changed = global <2 x i32> insertelement (<2 x i32> <i32 1, i32 2>, i32 7, i32 ptrtoint (%list* @head to i32))
@place = global i8* blockaddress(@flow, %last)
@early = global %list* @other

@other = internal alias %list* @head
@bytes = alias bitcast (%list* @head to i8*)

; Function Attrs: noinline nounwind alignstack(8)
define internal fastcc zeroext i8 @shared(i32 signext %a, float, <4 x float> %v, %list* byval nocapture align 4 dereferenceable(8) %p, ...) unnamed_addr #0 section "code" comdat align 16 prefix i32 1 prologue i8 2 !note !4 {
  %2 = add nuw nsw i32 %a, -1
  %3 = lshr exact i32 %2, 1
  %4 = fmul nnan arcp float %0, 5.000000e-01, !fpmath !5, !note !4
  %5 = fcmp fast ult float %4, %0
  %6 = select i1 %5, i32 %2, i32 %3
  %7 = extractelement <4 x float> %v, i32 %6
  %8 = insertelement <4 x float> undef, float %7, i8 0
  %9 = shufflevector <4 x float> %8, <4 x float> %v, <2 x i32> <i32 0, i32 5>
  %10 = alloca inalloca [2 x %0], i32 %6, align 8
  %11 = getelementptr inbounds %list, %list* %p, i32 0, i32 0
  %12 = load volatile i32, i32* %11, align 4
  %13 = load atomic i32, i32* %11 singlethread acquire, align 4
  store i32 %12, i32* %11
  store atomic volatile i32 %13, i32* %11 release, align 4
  %14 = cmpxchg weak volatile i32* %11, i32 %12, i32 %13 acq_rel monotonic
  %15 = atomicrmw umax i32* %11, i32 1 seq_cst
  fence singlethread seq_cst
  %16 = insertvalue { i32, i1 } %14, i1 true, 1
  %17 = extractvalue { i32, i1 } %16, 0
  %18 = va_arg %list* %p, i32
  %19 = tail call cc99 noalias i8* (i32, ...) @1(i32 inreg %17, double 0.000000e+00) #2
  call void asm sideeffect inteldialect "nop", ""()
  call void @llvm.dbg.value(metadata i32 %"a b", i64 0, metadata !10, metadata !23), !dbg !24 ; var:"x" !DIExpression(DW_OP_plus, 4, DW_OP_bit_piece, 0, 32) func:"shared"
  %"a b" = xor i32 %18, 1, !dbg !24 ; line:3 col:5
  %20 = trunc i32 %"a b" to i8, !dbg !26 ; line:9 col:0
  ret i8 %20
}

declare i8* @1(i32, ...)

; Function Attrs: nounwind readnone
declare void @llvm.dbg.value(metadata, i64, metadata, metadata) #1

define void @flow(i32 %n) personality i8* (i32, ...)* @1 {
entry:
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = sub i32 %i, 1
  %done = icmp sge i32 %next, %n
  br i1 %done, label %0, label %loop, !llvm.loop !27

; <label>:0                                       ; preds = %loop
  switch i32 %n, label %1 [
    i32 1, label %last
    i32 -2, label %1
  ]

; <label>:1                                       ; preds = %0, %0
  invoke void @flow(i32 %late)
          to label %2 unwind label %3

; <label>:2                                       ; preds = %1
  indirectbr i8* blockaddress(@flow, %last), [label %last, label %last]

; <label>:3                                       ; preds = %1
  %4 = landingpad { i8*, i32 }
          cleanup
          catch i8* null
          filter [1 x i8*] zeroinitializer
  resume { i8*, i32 } %4
                                                  ; No predecessors!
  %late = sdiv i32 %n, %next
  unreachable

last:                                             ; preds = %2, %2, %0
  ret void
}

attributes #0 = { noinline nounwind alignstack=8 "empty" "key"="value" }
attributes #1 = { nounwind readnone }
attributes #2 = { readonly }

!llvm.module.flags = !{!0}
!odd\20name = !{!1, !4}
!llvm.dbg.cu = !{}
!everything = !{!5, !6, !10, !12, !14, !16, !17, !18, !19, !20, !21, !22}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{null, !"a\0Ab", !2, %list* @head}
!2 = distinct !{!3}
!3 = !{!2}
!4 = !{}
!5 = !{float 2.500000e+00}
!6 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !7, producer: "p", isOptimized: true, flags: "-O", runtimeVersion: 0, splitDebugFilename: "s", emissionKind: 1, enums: !4, subprograms: !8, dwoId: 5)
!7 = !DIFile(filename: "a.hlsl", directory: "")
!8 = !{!9}
!9 = !DISubprogram(name: "shared", linkageName: "l", scope: null, file: !7, line: 1, isLocal: false, isDefinition: true, scopeLine: 2, virtuality: DW_VIRTUALITY_virtual, virtualIndex: 3, flags: DIFlagPublic | DIFlagPrototyped | 65536, isOptimized: false, function: void (i32)* @flow)
!10 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "x", arg: 0, scope: !9, line: 2, type: !11)
!11 = !DIBasicType(name: "int", size: 32, align: 32, encoding: DW_ATE_signed)
!12 = !DICompositeType(tag: DW_TAG_structure_type, name: "S", size: 64, elements: !13, runtimeLang: 77, identifier: "id")
!13 = !{!14, !15}
!14 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !12, baseType: null, offset: 32, extraData: i32 7)
!15 = !DISubrange(count: -1, lowerBound: -3)
!16 = !DIEnumerator(name: "", value: -9223372036854775808)
!17 = !GenericDINode(tag: 40000, header: "h", operands: {!4, null, !"s"})
!18 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "N", type: !11, value: i32 4)
!19 = !DIGlobalVariable(name: "g", scope: null, isLocal: true, isDefinition: false, variable: %list* @head)
!20 = !DIObjCProperty(name: "p", setter: "s", getter: "s", attributes: 2)
!21 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !6, entity: !22, line: 4)
!22 = !DIModule(scope: null, name: "m", configMacros: "-D", includePath: "i", isysroot: "/")
!23 = !DIExpression(DW_OP_plus, 4, DW_OP_bit_piece, 0, 32)
!24 = !DILocation(line: 3, column: 5, scope: !25)
!25 = !DILexicalBlockFile(scope: !9, discriminator: 0)
!26 = !DILocation(line: 9, scope: !9, inlinedAt: !24)
!27 = distinct !{!27}
