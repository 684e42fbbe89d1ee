"""The MCP server: thin tools over retrieval and memory."""
