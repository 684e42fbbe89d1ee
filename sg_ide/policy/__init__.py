"""The team's policy: `.sg/config.toml`, read and checked into one value."""
