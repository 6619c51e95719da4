"""Work that outlasts a request, done a slice at a time by a worker or by the open page."""
