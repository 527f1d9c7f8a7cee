"""Reads tables (hold reports, trackers and document logs) in three steps.

`detect` finds each header and what its columns mean. `reshape` makes one row for each record. `parse` turns
the cells into `Facts`.

Terms used throughout:
- record: a row of data, as opposed to a title, caption, total or note
- title: a row above the header
- caption: a row among the records that applies to those below it, such as "Job: 24-101"
- band: an upper header cell that spans columns, such as "Insurance" above "GL" and "WC"
- mark: what people type in a tracker's cell, such as "X", "N/A" or "pending"
- owner: the payee, job, subcontract and payment that a row is about
"""
