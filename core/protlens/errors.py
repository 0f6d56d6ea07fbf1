"""Failures that a user can act on."""


class ProtLensError(Exception):
    """A failure whose message names the cause and the remedy. Shown without a traceback."""


class InputError(ProtLensError):
    """A user's file, text or option cannot be used."""


class DownloadError(ProtLensError):
    """An outside service could not be reached, or answered wrongly."""


class StoreError(ProtLensError):
    """The database cannot be read or written."""


class NotComputedError(ProtLensError):
    """An artifact is missing, and the caller may only read what is stored."""
