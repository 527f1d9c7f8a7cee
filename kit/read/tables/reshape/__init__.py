"""From a sheet as it is laid out to one row for each record."""
