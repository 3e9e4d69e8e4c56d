//! Basic blocks.

use crate::parse;

#[test]
fn structured_flow_gives_blocks_with_their_successors_and_depths() {
    let blocks = |body: &str| {
        let blocks = parse(&format!("ps_5_0;{body}").replace(';', "\n")).basic_blocks();
        blocks
            .iter()
            .map(|own| format!("{:?}{:?}{}", own.instructions, own.successors, own.loop_depth))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(blocks("dcl_temps 1;if_z r0.x;nop;else;nop;endif;ret"), "0..2[1, 2]0 2..4[3]0 4..5[3]0 5..7[]0");
    assert_eq!(
        blocks("loop;breakc_z r0.x;loop;break;endloop;endloop;ret"),
        "0..2[1, 4]1 2..4[3]2 4..5[1]2 5..6[0]1 6..7[]0"
    );
    assert_eq!(blocks("switch r0.x;case l(1);break;endswitch;ret"), "0..1[1, 2]0 1..3[2]0 3..5[]0");
    assert_eq!(blocks("switch r0.x;default;ret;endswitch;ret"), "0..1[1]0 1..3[]0 3..5[]0");
    assert_eq!(blocks("endif;endloop;break"), "0..2[]0 2..3[]0");
}
