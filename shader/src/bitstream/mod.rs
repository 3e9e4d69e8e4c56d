//! bitstream.
