"""Pictures as values, how a text shows one, and where a site keeps them."""
