//! The digest in a container's header.

use core::fmt;

use md5::block_api::compress;
use md5::{Digest, Md5};

/// What the sixteen digest bytes of a container's header say about the rest of it.
///
/// A true digest shows that the bytes are as they were signed. It does not show that the shader is valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DigestKind {
    /// The true digest, as compilers write it.
    Retail,
    /// The true digest in its debug variant, which has another final block.
    Debug,
    /// Sixteen bytes 0x01, which tell Direct3D to skip the check.
    Bypass,
    /// Sixteen bytes 0x02, which DXC writes for a shader model that is not released yet.
    PreviewBypass,
    /// All zeros.
    Unsigned,
    /// None of the others: the container was changed after it was signed.
    Wrong,
}

impl DigestKind {
    /// The kind of the digest `stored`. `covered` is the container from byte 20 to its stated size.
    pub fn of(stored: [u8; 16], covered: &[u8]) -> Self {
        let is_marker = |kind: &Self| kind.digest(covered) == Some(stored);
        [Self::Unsigned, Self::Bypass, Self::PreviewBypass].into_iter().find(is_marker).unwrap_or_else(|| {
            let unfinished = Unfinished::new(covered);
            if unfinished.retail() == stored {
                Self::Retail
            } else if unfinished.debug() == stored {
                Self::Debug
            } else {
                Self::Wrong
            }
        })
    }

    /// The digest of this kind for `covered`, or `None` for [`Self::Wrong`].
    pub fn digest(self, covered: &[u8]) -> Option<[u8; 16]> {
        match self {
            Self::Retail => Some(Unfinished::new(covered).retail()),
            Self::Debug => Some(Unfinished::new(covered).debug()),
            Self::Bypass => Some([1; 16]),
            Self::PreviewBypass => Some([2; 16]),
            Self::Unsigned => Some([0; 16]),
            Self::Wrong => None,
        }
    }
}

/// `retail`, `debug`, `bypass`, `preview-bypass`, `unsigned` or `wrong`.
impl fmt::Display for DigestKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Retail => "retail",
            Self::Debug => "debug",
            Self::Bypass => "bypass",
            Self::PreviewBypass => "preview-bypass",
            Self::Unsigned => "unsigned",
            Self::Wrong => "wrong",
        })
    }
}

/// MD5 up to the final block. Where MD5 ends that block with the length, the container's digest has a word made from
/// the length at each end of it. The two variants differ only in those words, so one pass serves both.
struct Unfinished {
    state: [u32; 4],
    final_block: [u8; 64],
    length: u32,
}

impl Unfinished {
    fn new(covered: &[u8]) -> Self {
        const END_MARK: u8 = 0x80;
        let mut state = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
        let (blocks, rest) = covered.as_chunks();
        compress(&mut state, blocks);

        let mut padded = [0; 64];
        padded[..rest.len()].copy_from_slice(rest);
        padded[rest.len()] = END_MARK;
        let mut final_block = [0; 64];
        if rest.len() < 56 {
            final_block[4..60].copy_from_slice(&padded[..56]);
        } else {
            compress(&mut state, &[padded]);
        }
        // A container's size is a `u32`.
        Self { state, final_block, length: covered.len() as u32 }
    }

    fn retail(&self) -> [u8; 16] {
        self.finish(self.length << 3, (self.length << 1) | 1)
    }

    fn debug(&self) -> [u8; 16] {
        self.finish((self.length << 4) | 0xF, (self.length << 2) | 0x1000_0000)
    }

    fn finish(&self, first_word: u32, last_word: u32) -> [u8; 16] {
        let (mut state, mut block) = (self.state, self.final_block);
        block[..4].copy_from_slice(&first_word.to_le_bytes());
        block[60..].copy_from_slice(&last_word.to_le_bytes());
        compress(&mut state, &[block]);
        core::array::from_fn(|at| state[at / 4].to_le_bytes()[at % 4])
    }
}

/// Ordinary MD5, which the HASH part holds.
pub fn md5(bytes: &[u8]) -> [u8; 16] {
    Md5::digest(bytes).into()
}
