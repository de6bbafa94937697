"""Self-contained HTML reports: one file, with its pictures inside it."""
