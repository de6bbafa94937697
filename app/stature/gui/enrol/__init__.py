"""The Enrol page: add people from a sensor or from files."""
