"""Who and what each row is about: its payee, job and payment."""
