"""What to give for a task. It serves the hook, `why`, `route`, `run` and the API."""
