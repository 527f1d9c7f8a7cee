"""Measures how well each reader does on labelled files.

Each command (`python -m evals.NAME`) is a package with a `__main__.py`:

    build_corpus           generate the sample corpus
    sealed, sealed_2       generate the gate's sets: hold files, and documents, memos, letters and weeks
    label, check_labels    label your own files, and check the labels
    seal                   freeze a dataset with checksums
    run, grade, compare    record a reader's answers, score them, and compare two runs
    gate                   pass or fail a run on a sealed dataset
    figures                write the results into the README and the docs
    bench                  time the product

The right answers are called *gold*. A *stratum* is a group of files with one kind of difficulty. The *floor*
is the baseline, which does what a spreadsheet would. `tasks` has what each kind of case needs; it,
`datasets` and `cost` serve several commands. The app's pages import only `views`.
"""
