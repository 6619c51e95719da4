"""A course as plain values, and their one mapping to a host's rows."""
