"""From the module that an import names to its place in the repository, or None if it is outside."""
