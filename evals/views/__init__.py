"""What the evaluation pages show, ready to display. The pages import nothing else from `evals`.

There is a module for each page, and two that they share: `runs`, and `answers` for one file's answers.
A module's `__all__` names what it passes on to its page from the rest of `evals`.
"""
