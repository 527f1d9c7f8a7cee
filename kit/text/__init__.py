"""Values in running text: dates, money, periods, firms and mail threads, and masking what is private."""
