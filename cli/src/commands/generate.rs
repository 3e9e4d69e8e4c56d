//! `dxschema generate`.

use anyhow::Result;

use crate::{Answer, CannotRun};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> Result<Answer> {
    Err(CannotRun("not implemented yet".to_owned()).into())
}
