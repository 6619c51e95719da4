"""One set of views, which answer with a page or with JSON."""
