"""What the screens share: the frame, the visitor's session, charts and safe text."""
