//! Commands that take whole folders and archives.
