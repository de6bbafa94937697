"""Inferring what a file leaves unsaid: its joints, units, up axis, clock and bodies."""
