"""One reader per file format. Each turns bytes into a `Capture`, and infers nothing."""
