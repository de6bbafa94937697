"""The Models page: train, compare and choose methods."""
