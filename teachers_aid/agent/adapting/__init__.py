"""One instruction, such as "In plain Spanish.", over a whole course."""
