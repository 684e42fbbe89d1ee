"""From the text of one file to its definitions, references and imports."""
