"""Optional embeddings and language models. Never on the hook's path."""
