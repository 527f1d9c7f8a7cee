"""Invented files as they come in, drawn with their text so that none needs OCR."""

from datetime import date, timedelta
from email.message import EmailMessage
from pathlib import Path

from evals.bench import forms
from tests.link.documents.cases import DEPOT, TARN, hold, item, lapsed, table
from tests.read.documents.drawing import pdf


def days_on(days):
    return date.today() + timedelta(days)


def certificate_pdf(insured=TARN, starts=-10, expires=355):
    """Its general liability runs between so many days from today."""
    cover = forms.Policy(*(f"{days_on(days):%m/%d/%Y}" for days in (starts, expires)))
    texts = forms.certificate([insured], {"general_liability": cover}, f"{days_on(-3):%m/%d/%Y}")
    return pdf(texts)


def waiver_pdf(claimant, *, signature="/s/ Ivo Tarn", amount="1,000.00", customer="Marlow Ridge Builders"):
    """A conditional waiver that runs past the end of this month."""
    return pdf(f"""CONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT
Name of Claimant: {claimant}
Name of Customer: {customer}
Job Location: {DEPOT}
Through Date: {days_on(31):%m/%d/%Y}
Amount of Check: ${amount}
The claimant waives its lien rights for labor on this job, once the check is paid.


Claimant's Signature: {signature or "_" * 32}
Title: {"_" * 32}""")


def waivers_export(*payees):
    """For each payee, this month's invoice for $1,000, held for its conditional waiver."""
    dated = {"held": str(days_on(0)), "Invoice Date": str(days_on(0)), "Regime": "Standard"}
    holds = [hold("Need conditional waiver", f"70{at}", payee, **dated) for at, payee in enumerate(payees)]
    month = f"{days_on(0):%Y-%m}"
    owed = [item("Conditional waiver", checked=str(days_on(0)), payee=one, period=month) for one in payees]
    return {"holds.csv": table(holds), "items.csv": table(owed)}


def email(text, subject="Paperwork", **attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "ivo@tarn.example", subject
    message["Date"] = "Tue, 25 Nov 2025 09:00:00 -0800"
    message.set_content(text)
    for name, data in attachments.items():
        message.add_attachment(data, "application", "pdf", filename=f"{name}.pdf")
    return message.as_bytes()


def export():
    """One payment, held for general liability that lapsed ten days ago."""
    return {
        "holds.csv": table([hold("GL", held=str(days_on(-9)), Regime="Standard")]),
        "items.csv": table([lapsed(on=str(days_on(-10)), checked=str(days_on(-9)))]),
    }


def folder(name, files):
    path = Path(name).resolve()
    path.mkdir(exist_ok=True)
    for file, content in files.items():
        (path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
