#!/usr/bin/env python
from benchmark.site.cli import main

if __name__ == "__main__":
    main()
