//! Assembling derives the flags and masks that an edit makes stale.

use dxschema_dxil::Module;
use dxschema_reflect::metadata::Metadata;
use dxschema_runtime::container::PartType;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_shader::{Shader, Strictness};

/// A vertex shader whose metadata knows nothing of its code. `A.x` becomes `B.x`, and `A.y` decides `B.y`.
const STALE: &str = r#"
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
define void @main() {
  %x = call i32 @dx.op.loadInput.i32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %y = call i32 @dx.op.loadInput.i32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  %lane = call i32 @dx.op.waveGetLaneIndex(i32 111)
  %same = icmp eq i32 %y, %lane
  br i1 %same, label %yes, label %end
yes:
  br label %end
end:
  %w = phi i32 [ 1, %yes ], [ 2, %0 ]
  call void @dx.op.storeOutput.i32(i32 5, i32 0, i32 0, i8 0, i32 %x)
  call void @dx.op.storeOutput.i32(i32 5, i32 0, i32 0, i8 1, i32 %w)
  ret void
}
declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32) nounwind readnone
declare i32 @dx.op.waveGetLaneIndex(i32) nounwind readonly
declare void @dx.op.storeOutput.i32(i32, i32, i32, i8, i32) nounwind
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"vs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !4, null, null}
!4 = !{!5, !6, null}
!5 = !{!7}
!6 = !{!8}
!7 = !{i32 0, !"A", i8 5, i8 0, !9, i8 0, i32 1, i8 3, i32 0, i8 0, null}
!8 = !{i32 0, !"B", i8 5, i8 0, !9, i8 1, i32 1, i8 2, i32 0, i8 0, null}
!9 = !{i32 0}
"#;

fn derived(shader: &Shader) -> (ModuleFlags, Vec<u8>, Vec<u32>) {
    let metadata = Metadata::read(shader.module().unwrap()).unwrap();
    let masks = metadata.entries[0].signatures.iter().flatten().map(|element| element.usage_mask.0).collect();
    (metadata.flags, masks, metadata.view_id_state)
}

#[test]
fn masks_and_flags_grow_and_shrink_with_the_code() {
    let shader = Shader::assemble(STALE).unwrap();
    assert_eq!(derived(&shader), (ModuleFlags::WAVE_OPS, vec![3, 3], vec![3, 2, 1, 2, 0]));
    let bitcode = Module::parse(STALE).unwrap().write().unwrap();
    assert_eq!(derived(&Shader::assemble(&bitcode).unwrap()), derived(&shader));
    let edited = shader.with_program(&shader.disassemble().unwrap().replace("i8 1, i32 undef", "i8 2, i32 undef"));
    assert_eq!(derived(&edited.unwrap()), (ModuleFlags::WAVE_OPS, vec![5, 3], vec![3, 2, 1, 0, 2]));
}

#[test]
fn an_invalid_shader_gets_the_metadata_that_it_was_given() {
    let shader = Shader::assemble_with(STALE, Strictness::AllowInvalid).unwrap();
    assert_eq!(derived(&shader), (ModuleFlags::empty(), vec![0, 0], Vec::new()));
}

#[test]
fn the_masks_of_mesa_stay_until_its_module_is_edited() {
    let mut corrected = 0;
    for (path, bytes, _) in crate::cases("mesa").filter(|(.., answer)| answer["ok"] == true) {
        let shader = Shader::from_vec(bytes).unwrap();
        let (listing, part) = (shader.disassemble().unwrap(), |it: &Shader| {
            it.container().unwrap().part(PartType::ISG1).unwrap().data().to_vec()
        });
        for same in [shader.with_program(&listing).unwrap(), Shader::assemble(&listing).unwrap()] {
            assert_eq!((derived(&same), part(&same)), (derived(&shader), part(&shader)), "{path:?}");
        }
        let edited = shader.with_program(&listing.replace("Mesa version", "Edited Mesa version")).unwrap();
        corrected += usize::from(derived(&edited) != derived(&shader));
    }
    assert!(corrected > 0);
}

#[test]
fn past_the_limit_of_steps_every_output_depends_on_every_branch() {
    let state = |depth: usize| {
        let heads = (0..depth).map(|at| format!("br label %head{at}\nhead{at}:\n"));
        let tails = (0..depth).rev().map(|at| format!("br i1 %same, label %head{at}, label %after{at}\nafter{at}:\n"));
        let loops: String = heads.chain(tails).collect();
        let listing = STALE.replace("yes:\n", &format!("yes:\n{loops}")).replace("1, %yes", "1, %after0");
        let mut module = Module::parse(&listing).unwrap();
        dxschema_reflect::finish::finish(&mut module).unwrap();
        Metadata::read(&module).unwrap().view_id_state
    };
    assert_eq!([state(10), state(2100)], [[3, 2, 1, 2, 0], [3, 2, 1, 3, 0]]);
}
