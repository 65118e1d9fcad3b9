"""What `refunddesk demo` holds."""

from refunddesk.demo.files import files_to_try

__all__ = ["files_to_try"]
