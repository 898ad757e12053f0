"""Books, references and translations."""
