dxschema::schema!("mistakes.toml");

fn main() {}
