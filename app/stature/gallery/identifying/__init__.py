"""Saying who is in a recording, with models that are fitted when first needed."""
