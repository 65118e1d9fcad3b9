"""One function per business action. Each writes its change and its event together."""
