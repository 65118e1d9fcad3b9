"""What `refunddesk demo` holds."""
