"""The ten kinds of file in the sealed set. Nothing here calls the rule or a reader."""
