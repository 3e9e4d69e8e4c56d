//! `stats`.

use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::Statistics;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, ErrorKind};
use dxschema_shader::Shader;
use dxschema_shader::dxil::Module;
use dxschema_shader::edit::Strip;
use dxschema_shader::stats::{Budget, Counter, Counters, Measure, Stats};

use crate::{fixture, fxc, valid_shaders};

/// The figures of a function's body.
fn of_body(body: &str) -> Stats {
    let module = Module::parse(&format!("define float @f(float %a, i1 %c) {{\n{body}\n}}")).unwrap();
    Shader::parse(&module.write().unwrap()).unwrap().stats().unwrap()
}

#[test]
fn the_counters_are_dxcs_without_its_part() {
    let mut compared = 0;
    for (path, file) in valid_shaders() {
        let container = Container::parse(&file).unwrap();
        let Some(part) = container.part(PartType::STAT) else { continue };
        let module = Module::read_declarations(part.view::<Program>().unwrap().bitcode).unwrap();
        let Some(stored) = Counters::stored(&module).unwrap() else { continue };
        let mut parts = ContainerBuf::from(container);
        parts.remove(PartType::STAT);
        let stats = Shader::from_vec(parts.to_bytes().unwrap()).unwrap().stats().unwrap();
        assert_eq!((stats.instructions, &stats.counters), (stored[Counter::INSTRUCTIONS], &stored), "{path:?}");
        compared += 1;
    }
    assert!(compared > 20);
}

#[test]
fn the_instructions_are_as_many_as_fxc_says() {
    for (path, file, _) in fxc::files() {
        let Ok(Some(stored)) = Container::parse(&file).and_then(|container| container.decode::<Statistics>()) else {
            continue;
        };
        let counted = Shader::parse(&file).unwrap().stats().unwrap().instructions;
        // Some public files were put together by an assembler that counts nothing.
        assert!(counted == stored.instructions || stored.instructions == 0, "{path:?}");
    }
    let stats = |name| Shader::parse(&fxc::fixture(name)).unwrap().stats().unwrap();
    let lit = stats("lit_ps");
    assert_eq!(
        (lit.blocks, lit.loops, lit.counters[Counter::SAMPLES], lit.counters[Counter::COMPARISONS]),
        (6, 1, 3, 1)
    );
    assert_eq!((stats("lib_functions").instructions, stats("fx_5_glow").instructions), (4, 4));
    assert_eq!(
        stats("blur_cs").group_shared_bytes,
        Shader::parse(&fixture("pipelines/blur_cs")).unwrap().stats().unwrap().group_shared_bytes
    );
}

#[test]
fn loops_are_counted_with_their_depth() {
    let stats = of_body(
        "br label %outer
         outer: br label %inner
         inner: br i1 %c, label %inner, label %latch
         latch: br i1 %c, label %outer, label %after
         after: br i1 %c, label %after, label %end
         end: ret float %a",
    );
    assert_eq!((stats.blocks, stats.loops, stats.loop_depth), (6, 3, 2));
}

#[test]
fn a_value_lives_until_its_last_use_on_any_path() {
    assert_eq!(of_body("%x = fmul float %a, %a \n %y = fmul float %x, %x \n ret float %y").live_values, 1);
    assert_eq!(of_body("%x = fmul float %a, %a \n %y = fmul float %a, %x \n %z = fadd float %x, %y \n %w = fadd float %z, %a \n ret float %w").live_values, 3);
    // `%a` and `%c` are needed again in the next round, beside `%i` and `%x`.
    let in_loop = "br label %top
                   top: %i = phi float [0.0, %0], [%next, %top]
                   %x = fmul float %i, %a
                   %next = fadd float %x, %i
                   br i1 %c, label %top, label %end
                   end: ret float %next";
    assert_eq!(of_body(in_loop).live_values, 4);
    // Each branch's own value is not alive in the other.
    let branches = "br i1 %c, label %l, label %r
                    l: %x = fmul float %a, %a \n br label %end
                    r: %y = fadd float %a, %a \n br label %end
                    end: %z = phi float [%x, %l], [%y, %r] \n ret float %z";
    assert_eq!(of_body(branches).live_values, 2);
}

#[test]
fn debug_information_gives_costs_by_line_and_changes_no_figure() {
    let shader = Shader::parse(&fixture("stages/debug_embedded")).unwrap();
    let (stats, costs) = (shader.stats().unwrap(), shader.source_costs().unwrap().unwrap());
    let lines: Vec<_> = costs.lines.iter().map(|(line, cost)| (line.to_string(), cost.instructions)).collect();
    assert_eq!(lines.iter().map(|line| line.1).sum::<u32>() + costs.elsewhere.instructions, stats.instructions);
    assert_eq!((&*lines[0].0, &*costs.functions[0].0), ("debug_embedded.hlsl:3", "main"));

    let stripped = shader.strip(Strip::Debug).unwrap();
    assert_eq!(stripped.source_costs().unwrap(), None);
    assert!(Measure::all().all(|own| (stripped.stats().unwrap().get(own) == stats.get(own)) != (own == Measure::Size)));
}

#[test]
fn a_budget_finds_each_limit_that_is_passed() {
    let stats = Shader::parse(&fixture("pipelines/lit_ps")).unwrap().stats().unwrap();
    let budget = Budget::from_iter([(Measure::Loops, 1), (Measure::Blocks, 99), (Measure::Blocks, 6)]);
    let findings: Vec<_> = budget.check(&stats).into_iter().map(|own| (own.rule, own.message)).collect();
    assert_eq!(findings, [("budget-exceeded", "blocks: 7 is over the budget of 6".to_owned())]);
}

#[test]
fn a_measure_is_named_in_words_or_by_its_key() {
    for measure in Measure::all() {
        assert_eq!([measure.key().parse(), measure.to_string().parse()], [Ok(measure), Ok(measure)]);
    }
    assert_eq!("sampels".parse::<Measure>().unwrap_err().to_string(), "`sampels` is no cost; did you mean `samples`?");
    assert_eq!(
        Shader::parse(&fixture("pipelines/terrain_root")).unwrap().stats().unwrap_err().kind(),
        ErrorKind::Unsupported
    );
}
