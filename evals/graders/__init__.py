"""Code that marks each answer against gold and adds the marks up. No model judges."""
