"""What changes a workspace or writes a file: importing, recording, deciding and saving."""
