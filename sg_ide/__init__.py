"""Wire a repository into every coding agent and give each prompt the right context."""

__version__ = "0.1.0"
