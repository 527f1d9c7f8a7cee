"""From the texts of a table's records to facts."""
