"""The user's mailbox."""

from benchmark.apps.emails.app import Emails
from benchmark.apps.emails.records import Email

__all__ = ["Email", "Emails"]
