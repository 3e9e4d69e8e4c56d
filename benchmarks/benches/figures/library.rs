//! Calls into the libraries.

use std::fs;
use std::hint::black_box;

use dxschema::{Container, DigestKind, Reflection};
use dxschema_benchmarks::walk;
use md5::{Digest, Md5};

use crate::measure::{Process, race};

/// The argument with which this program runs the work that callgrind counts.
pub const UNDER_CALLGRIND: &str = "--under-callgrind";

fn containers() -> Vec<Vec<u8>> {
    corpus::containers().into_iter().map(|(_, bytes)| bytes).collect()
}

/// One pass over some files.
fn over<T>(files: &[Vec<u8>], work: impl Fn(&[u8]) -> T) -> impl FnMut() {
    move || files.iter().for_each(|bytes| drop(black_box(work(black_box(bytes)))))
}

pub fn views() {
    let mut files = containers();
    let all = files.len();
    files.retain(|bytes| walk::with_dxbc(bytes) == Some(walk::with_views(bytes).unwrap()));
    println!("both give the same answer for {} of {all} containers", files.len());
    let (mut ours, mut chosen, mut every) =
        (over(&files, walk::with_views), over(&files, walk::with_dxbc), over(&files, walk::with_dxbc_every_chunk));
    let [ours, chosen, every] =
        race(200, [&mut ours, &mut chosen, &mut every]).map(|time| time * 1e9 / files.len() as f64);
    println!("views: {ours:.0} ns a container");
    println!("dxbc, only the chunks needed: {chosen:.0} ns, {:.1} times as long", chosen / ours);
    println!("dxbc, every chunk: {every:.0} ns, {:.1} times as long", every / ours);
}

pub fn digest() {
    let files = containers();
    let mut ours = over(&files, |bytes| DigestKind::Retail.digest(&bytes[20..]));
    let [ours, peer] = race(200, [&mut ours, &mut over(&files, |bytes| Md5::digest(&bytes[20..]))]);
    let megabytes = files.iter().map(|bytes| bytes.len() - 20).sum::<usize>() as f64 / 1e6;
    println!("{:.0} MB/s, md-5 {:.0} MB/s: {:.3} times as long", megabytes / ours, megabytes / peer, ours / peer);
}

/// The containers of `dxc` that hold a program.
fn programs() -> Vec<Vec<u8>> {
    let files = corpus::corpus_files("dxc", &["dxil"]).into_iter().map(|path| fs::read(path).unwrap());
    files.filter(|bytes| Container::parse(bytes).unwrap().part(b"DXIL").is_some()).collect()
}

#[inline(never)]
fn reflect_and_free(bytes: &[u8]) {
    black_box(Reflection::parse(bytes).unwrap());
}

pub fn under_callgrind() {
    programs().iter().for_each(|bytes| reflect_and_free(bytes));
}

pub fn reflection() {
    let files = programs();
    let size: usize = files.iter().map(Vec::len).sum();
    let instructions = Process::itself(UNDER_CALLGRIND).instructions_in("reflect_and_free");
    let [time] = race(100, [&mut over(&files, reflect_and_free)]);
    println!("{} containers, {size} bytes: {:.1} instructions a byte", files.len(), instructions / size as f64);
    println!("{:.1} µs a container", time * 1e6 / files.len() as f64);
}
