"""Letters and e-mails as people write them: no headings, no item references, and reasons in words.

`messages` cuts the text into statements. `parties`, `invoices` and `reasons` each find their values in
those, and `rules` puts them together. `reader` is the way in, and asks a model where that is wanted.
"""
