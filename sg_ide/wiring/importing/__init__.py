"""`import`: take into the policy what the editors' own files hold. Those files are only read."""
