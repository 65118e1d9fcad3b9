"""Reading a scan or a photo by OCR, one page at a time."""
