"""The public Python API, which `stature` itself exports and the command line calls."""
