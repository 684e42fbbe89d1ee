"""What a name at one place in a file means. It is worked out when asked for, and nothing is stored."""
