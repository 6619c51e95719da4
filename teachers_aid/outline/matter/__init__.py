"""Front and back matter: what a file holds besides its teaching."""

from teachers_aid.outline.matter.pieces import Piece, Place
from teachers_aid.outline.matter.search import find_matter

__all__ = ["Piece", "Place", "find_matter"]
