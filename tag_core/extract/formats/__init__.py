"""How each kind of file gives up its text, or the files inside it."""
