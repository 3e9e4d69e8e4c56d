//! What the page holds. `web/page.test.mjs` tries it in a browser.

use dxschema_report::{Entry, Options};
use dxschema_shader::{Shader, Strictness};

fn fixture(name: &str) -> Shader {
    Shader::from_vec(std::fs::read(corpus::fixtures().join(name)).unwrap()).unwrap()
}

fn page_of(name: &str, shader: &Shader, options: &Options) -> String {
    dxschema_report::page(&[Entry::new(name, shader)], options, |_| Some(shader.clone()))
}

fn with_source() -> Options {
    let mut options = Options::default();
    options.embed_source = true;
    options
}

#[test]
fn a_shader_has_its_interface_graph_and_listing() {
    let page = page_of("lit", &fixture("dxc/pipelines/lit_ps.dxil"), &Options::default());
    let headings: Vec<&str> = page.split("<h2>").skip(1).filter_map(|rest| rest.split('<').next()).collect();
    assert_eq!(headings, ["Costs", "Bindings", "Signatures", "Buffers", "Root signature", "Code"]);
    for piece in
        [r#"title="padding: 4 bytes at 92""#, "table, at offset 0", r#"class="edge back""#, "; SampleCmpLevelZero"]
    {
        assert!(page.contains(piece), "{piece}");
    }
}

#[test]
fn every_link_of_every_shader_leads_into_its_page() {
    for (path, bytes) in corpus::containers() {
        let page = page_of("shader", &Shader::from_vec(bytes).unwrap(), &with_source());
        for link in page.split(" href=\"").skip(1).filter_map(|rest| rest.split('"').next()) {
            assert!(
                link.strip_prefix('#').is_some_and(|id| page.contains(&format!(" id=\"{id}\""))),
                "{path:?}: {link}"
            );
        }
        assert!(!page.contains("NaN ") && !page.contains(" src="), "{path:?}");
    }
}

#[test]
fn source_is_embedded_only_on_request() {
    let (old, new) = (fixture("cases/defaults/secret_source.dxil"), fixture("dxc/stages/debug_embedded.dxil"));
    let page =
        |options| dxschema_report::page(&[Entry::against("ring", &new, Some(&old))], options, |_| Some(new.clone()));
    let (plain, with_source) = (Options::default(), with_source());
    let (plain, with_source) = (page(&plain), page(&with_source));
    assert!(plain.contains("debug_embedded.hlsl:3"));
    assert!(["frac(length", "secretTexel"].iter().all(|text| !plain.contains(text) && with_source.contains(text)));
}

#[test]
fn names_stay_text_and_a_finding_stands_at_its_line() {
    let shader = fixture("fxc/ps_texture_array.dxbc").with_strictness(Strictness::AllowInvalid);
    let broken = shader.with_program(&shader.disassemble().unwrap().replace("r1.xyzw\nret", "r9.xyzw\nret")).unwrap();
    let page = page_of("</title><script>\"\u{202e}", &broken, &Options::default());
    assert_eq!(page.matches("<script>").count(), 1);
    assert!(page.contains(r"&lt;/title&gt;&lt;script&gt;&quot;\u{202e}"));
    assert!(page.contains("r9.xyzw</td></tr>\n<tr class=\"finding\">"));
}

#[test]
fn a_large_build_opens_few_shaders_and_says_so() {
    let shader = fixture("fxc/ps_small_numbers.dxbc");
    let mut entries = vec![Entry::new("same", &shader); 300];
    entries.push(Entry::against("new", &shader, None));
    let mut opened = Vec::new();
    let page = dxschema_report::page(&entries, &Options::default(), |at| {
        opened.push(at);
        Some(shader.clone())
    });
    assert_eq!((opened.len(), opened[0], page.matches("same\tps_5_0\t7\t").count()), (100, 300, 100));
    assert!(page.contains("only 100 shaders have a view") && page.contains("and 295 more"));
}
