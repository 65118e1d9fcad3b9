#!/usr/bin/env python
from refunddesk.cli import main

if __name__ == "__main__":
    main()
