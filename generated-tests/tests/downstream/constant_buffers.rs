//! constant_buffers.
