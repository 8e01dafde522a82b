"""One module a kind of file. Each turns bytes into paragraphs and rows (`blocks.Reading`)."""
