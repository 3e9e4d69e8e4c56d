//! Outlines, JSON, YAML and comparisons of any part that dxschema generates.
