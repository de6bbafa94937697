"""The People page: who is enrolled, and what their recordings show."""
