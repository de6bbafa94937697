"""What a gallery talks about, as plain values: people, names and identifications."""
