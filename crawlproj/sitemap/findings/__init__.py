"""What is broken or exposed, in words."""
