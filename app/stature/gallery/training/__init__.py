"""Fitting methods on the enrolled recordings, and comparing them."""
