"""What users have told their editors not to read."""
