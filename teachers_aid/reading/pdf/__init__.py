"""PDF: positioned lines from pdfium, and the paragraphs and headings that they make."""
