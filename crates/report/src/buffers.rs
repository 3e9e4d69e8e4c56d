//! A picture of each buffer: rows of 16 bytes, in which what no member takes is hatched.

use dxschema_shader::Reflection;
use dxschema_shader::buffer::Buffer;
use dxschema_text::cells::{self, Cell};
use dxschema_text::reflection::Budget;

use crate::html::{Html, html, left_out};

const ROW: u64 = 16;
const MOST_BUFFERS: usize = 32;
/// Some hundreds of cells.
const PICTURE_BYTES: usize = 64 << 10;

pub fn pictures(shader: &Reflection) -> Html {
    let constant = shader.buffers.iter().map(|buffer| (buffer.name.clone(), buffer));
    let structured =
        shader.bindings.iter().filter_map(|own| Some((format!("{} (one element)", own.name), own.element.as_ref()?)));
    let all: Vec<_> = constant.chain(structured).filter(|(_, buffer)| !buffer.members.is_empty()).collect();
    if all.is_empty() {
        return Html::default();
    }
    let pictures: Html = all.iter().take(MOST_BUFFERS).map(|(name, buffer)| picture(name, buffer)).collect();
    html!("<div class=\"columns\">{}</div>{}", pictures, left_out(all.len(), MOST_BUFFERS, "buffers"))
}

fn picture(name: &str, buffer: &Buffer) -> Html {
    let size = buffer.padded_size();
    let rows = match cells::of(buffer, &mut Budget::of(PICTURE_BYTES)) {
        Ok(cells) => html!("<div class=\"buffer\">{}</div>", rows(&cells, size)),
        Err(_) => html!("<p class=\"note\">It has too many members to draw.</p>"),
    };
    let padding = size.saturating_sub(buffer.data_size());
    html!(
        "<figure><figcaption><code>{}</code> {} bytes, {} of them padding</figcaption>{}</figure>",
        name,
        size,
        padding,
        rows
    )
}

fn rows(cells: &[Cell], size: u64) -> Html {
    let (mut out, mut at) = (Html::default(), 0);
    let mut fill = |end: u64, class: &str, label: &str| {
        while at < end {
            let column = at % ROW;
            // Whole rows that are alike are drawn as one.
            let width =
                if column == 0 && end - at >= ROW { (end - at) / ROW * ROW } else { (end - at).min(ROW - column) };
            let offset = (column == 0).then(|| html!("<b>{}</b>", at));
            let about = format!("{}: {width} bytes at {at}", if label.is_empty() { "padding" } else { label });
            out.push(html!(
                "{}<span class=\"{}\" style=\"grid-column:span {}\" title=\"{}\">{}</span>",
                offset,
                class,
                width.min(ROW),
                about,
                label
            ));
            at += width;
        }
    };
    for cell in cells {
        fill(cell.start, "padding", "");
        fill(cell.end, if cell.is_omission { "omitted" } else { "member" }, &cell.label);
    }
    fill(size, "padding", "");
    out
}
