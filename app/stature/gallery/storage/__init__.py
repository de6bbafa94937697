"""Rows into and out of the database. No other package writes SQL."""
