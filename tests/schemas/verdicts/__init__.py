"""What `loremesh check` and a JSON Schema each say of a file, and of its mutants."""
