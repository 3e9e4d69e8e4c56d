//! `dxschema signature`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dxschema_layout::cbuffer::ROW_SIZE;
use dxschema_layout::varyings::{COLUMNS, Options};
use dxschema_runtime::Version;
use dxschema_runtime::semantics::{SemanticKind, SignaturePoint};
use dxschema_shader::elements::Element;
use dxschema_shader::signature::{self, Declared};
use serde_json::{Value, json};

use crate::files::Output;
use crate::hlsl_file::{self, HlslFile, no_such_struct};
use crate::text::{HEADING, NAME, Table, counted, paint, printable};
use crate::{Answer, buffers};

const JSON: &str = r#"Print JSON

{"elements": [{"member", "semantic", "indices", "rows", "cols", "start_row", "start_col": both null without a register,
               "kind", "component_type", "interpolation": the numbers that DXIL stores}]}"#;

/// Check and pack a struct as a signature, as DXC does
///
/// Shows the semantic, interpolation and register of each element, and draws each register with its unused components.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema signature lit.hlsl --struct Vertex --point VSIn
  dxschema signature lit.hlsl --struct Varyings --point VSOut --pack-optimized --json
  dxschema signature mesh.hlsl --struct Primitive --point MSPOut --shader-model 6.8")]
pub struct Args {
    /// HLSL source, or `-` for standard input
    file: PathBuf,
    /// The struct to pack
    #[arg(long = "struct", value_name = "NAME")]
    name: String,
    /// Where the struct enters or leaves a stage
    #[arg(long, ignore_case = true, value_parser = point_parser())]
    point: SignaturePoint,
    /// As DXC's -pack-optimized: use fewer rows, though both stages must then declare the same struct
    #[arg(long)]
    pack_optimized: bool,
    /// The shader model, which decides what system values exist [default: that of -T, or 6.6]
    #[arg(long, value_name = "VERSION")]
    shader_model: Option<Version>,
    /// Print JSON
    #[arg(long, long_help = JSON)]
    json: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    compiler: hlsl_file::Options,
}

fn point_parser() -> impl TypedValueParser<Value = SignaturePoint> {
    let points = || SignaturePoint::values().iter().copied();
    PossibleValuesParser::new(points().filter_map(SignaturePoint::name)).try_map(move |name| {
        points().find(|point| point.to_string().eq_ignore_ascii_case(&name)).ok_or("not a signature point")
    })
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut file = HlslFile::open(&args.file, &args.compiler)?;
    let declarations = file.declarations()?;
    let structure = declarations.structure(&args.name);
    let structure = structure.ok_or_else(|| no_such_struct(&args.file, &args.name, declarations.struct_names()))?;
    let mut options = Options::new(args.point);
    let of_target = file.options.target.map(|target| target.shader_model);
    options.shader_model = args.shader_model.or(of_target).unwrap_or(options.shader_model);
    options.native_16bit = file.options.rules.native_16bit;
    options.optimized = args.pack_optimized || args.compiler.command_line()?.pack_optimized;
    let packed = structure.and_then(|structure| signature::pack(&structure, options));
    let elements = packed.map_err(|error| file.error(&error))?;

    if args.json {
        args.output.json(&json!({"elements": elements.iter().map(to_json).collect::<Value>()}))?;
    } else {
        args.output.styled(&draw(&args.name, options, &elements)?)?;
    }
    Ok(Answer::Yes)
}

fn to_json(Declared { member, element, .. }: &Declared) -> Value {
    json!({
        "member": member,
        "semantic": element.name.to_string(),
        "indices": element.indices,
        "rows": element.rows,
        "cols": element.columns,
        "start_row": element.start_row,
        "start_col": element.start_column,
        "kind": element.kind.0,
        "component_type": element.component_type.0,
        "interpolation": element.interpolation.0,
    })
}

fn draw(name: &str, options: Options, elements: &[Declared]) -> Result<String> {
    let register = if options.point.is_input() { 'v' } else { 'o' };
    let mut table = Table::new(&["register", "semantic", "member", "type", "interpolation", "system value"]);
    let (mut cells, mut rows, mut used) = (Vec::new(), 0, 0);
    for Declared { member, element, .. } in elements {
        let (member, mut place) = (printable(member), "none".to_owned());
        if let (Some(top), Some(column)) = (element.start_row, element.start_column) {
            let (columns, bottom) = (usize::from(column)..usize::from(column + element.columns), top + element.rows);
            let range = if element.rows == 1 { top.to_string() } else { format!("{top}-{}", bottom - 1) };
            place = format!("{register}{range}.{}", &"xyzw"[columns.clone()]);
            (rows, used) = (rows.max(bottom as usize), used + element.indices.len() * columns.len());
            for (row, index) in (top..).zip(&element.indices) {
                let byte = |column| u64::from(row * ROW_SIZE + ROW_SIZE * column as u32 / COLUMNS as u32);
                cells.push((byte(columns.start)..byte(columns.end), semantic(element, std::slice::from_ref(index))));
            }
        }
        let is_system_value = element.kind != SemanticKind::ARBITRARY;
        table.row([
            place,
            paint(NAME, semantic(element, &element.indices)),
            member,
            type_name(element, options),
            element.interpolation.hlsl_name().unwrap_or_default().to_owned(),
            if is_system_value { element.kind.to_string() } else { String::new() },
        ]);
    }

    let waste = match rows * COLUMNS {
        total if total == used => "no component wasted".to_owned(),
        total => {
            format!("{} of {total} components wasted ({}%)", total - used, ((total - used) * 100 + total / 2) / total)
        }
    };
    let (mut out, title) = (String::new(), paint(HEADING, format_args!("{} at {}", printable(name), options.point)));
    writeln!(out, "{title}: {} in {}, {waste}", counted(elements.len(), "element"), counted(rows, "register"))?;
    if !elements.is_empty() {
        out.push('\n');
        table.write(&mut out, 2);
    }
    if !cells.is_empty() {
        buffers::draw_rows(&mut out, register, cells);
    }
    Ok(out)
}

/// A semantic with some of its indices, such as `TEXCOORD2-5`.
fn semantic(element: &Element, indices: &[u32]) -> String {
    let indices = match indices {
        [0] if element.rows == 1 => String::new(),
        [first, .., last] if last.abs_diff(*first) as usize == indices.len() - 1 => format!("{first}-{last}"),
        _ => indices.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
    };
    printable(&element.name.to_string()) + &indices
}

fn type_name(element: &Element, options: Options) -> String {
    let component = element.component_type;
    let min_precision = component.min_precision().filter(|_| !options.native_16bit);
    let mut name =
        min_precision.and_then(|min| min.hlsl_name()).or(component.hlsl_name()).unwrap_or_default().to_owned();
    name.extend((element.columns > 1).then(|| element.columns.to_string()));
    name.extend((element.rows > 1).then(|| format!("[{}]", element.rows)));
    name
}
