"""Our tools under a loop that is not ours. Each module needs its extra."""
