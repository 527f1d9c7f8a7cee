"""Reads the documents that come in: certificates, waivers, W-9s, payrolls, licences, bonds, endorsements."""

from kit.formats.containers import UnpackedFile, unpack
from kit.read.documents.picture import page_picture
from kit.read.documents.reader import DocumentReading, read_documents, read_file

__all__ = ["DocumentReading", "UnpackedFile", "page_picture", "read_documents", "read_file", "unpack"]
