"""What a shell command line runs, reads and writes, as far as its text tells."""
