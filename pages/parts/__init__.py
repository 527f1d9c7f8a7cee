"""The parts that the screens are built from. `shell` has those that all of them share."""
