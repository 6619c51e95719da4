"""Pictures: which of them teach, what to call them, and their bytes fit to publish."""
