"""Cline's editor extension runs scripts named after events; its CLI injects only through a plugin."""
