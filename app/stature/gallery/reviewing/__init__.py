"""Judging logged results, and learning from them."""
