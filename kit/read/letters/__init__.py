"""Reads letters and e-mails as people write them: no headings, no item references, and reasons in prose.

Start at `reader`, which also asks a model when one is needed. `messages` splits the text into statements,
and `sentences` tells what each says. `parties`, `invoices`, `dates` and `reasons` find values in them,
`scopes` assigns each statement to its invoices, and `rules` builds the holds.
"""
