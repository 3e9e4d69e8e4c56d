//! The `schema!` macro.

/// Generates the Rust for a schema file, in place.
///
/// The path is relative to the current source file, as for `include_str!`, and editing the schema or a file that it
/// imports triggers a rebuild. Each mistake in the schema is a compile error with file, line and excerpt.
///
/// With this in `engine.toml`:
///
/// ```toml
#[doc = include_str!("engine.toml")]
/// ```
///
/// ```
/// use dxschema::{Container, ContainerBuf};
///
/// dxschema::schema!("engine.toml");
///
/// # fn main() -> dxschema::Result<()> {
/// let mut file = ContainerBuf::new(); // or `ContainerBuf::from(Container::parse(bytes)?)`
/// file.set(&Material { name: "brick".into(), keywords: vec![7, 9], ..Default::default() })?;
/// let bytes = file.to_bytes()?;
///
/// let material = Container::parse(&bytes)?.view::<Material>()?.expect("it was just added");
/// assert_eq!(material.name, "brick");
/// assert_eq!(material.keywords.len(), 2);
/// # Ok(())
/// # }
/// ```
#[macro_export]
macro_rules! schema {
    ($file:literal $(,)?) => {
        $crate::schema_from!($crate, $file);
    };
}
