"""What runs show when they are set beside each other."""
