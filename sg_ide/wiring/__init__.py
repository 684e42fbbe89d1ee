"""Plan, show, apply and undo edits to editors' files."""
