"""Adding walks and photos to people, and checking that they belong there."""
