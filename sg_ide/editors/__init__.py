"""What each editor reads. These modules describe and never write."""
