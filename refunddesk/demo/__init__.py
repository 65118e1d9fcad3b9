"""What `refunddesk demo` holds."""

from refunddesk.demo.month import files_to_try

__all__ = ["files_to_try"]
