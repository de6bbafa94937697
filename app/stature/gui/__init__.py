"""The window. It holds no logic of its own: pages call `gallery`, `live` and `evaluation`."""
