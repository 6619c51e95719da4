"""Words, numbers, sentences and search: the one place that takes text apart."""
