"""From files to a proposed course."""
