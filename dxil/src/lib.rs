//! Read, print, assemble and edit DXIL modules without LLVM.
