"""The trade's words for requirements, and the one reader of the reasons for a hold."""
