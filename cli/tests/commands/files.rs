//! What commands do to the files that they read and write.
