"""The runner that gives a job its threads, storage, resuming, budget and progress."""
