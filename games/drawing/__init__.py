"""Boards drawn as markup. A cell is 10 units wide; `board.js` redraws in the same units."""
