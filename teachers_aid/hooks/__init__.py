"""Ready-made hooks, for the settings of sites that create or store in a well-known way."""
