"""English and Spanish as far as the simulator reads them: words, values and what they fit."""
