"""Card art, fonts, tables and hands to draw with."""
