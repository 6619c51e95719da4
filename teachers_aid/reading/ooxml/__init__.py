"""Word and PowerPoint files, read straight from their XML."""
