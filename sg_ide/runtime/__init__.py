"""The prompt hook: event, classification, context, reply."""
