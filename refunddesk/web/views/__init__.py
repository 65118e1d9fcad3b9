"""Views check the request, call one service, and render."""
