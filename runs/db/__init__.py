"""Plain SQL, transactions that outlast an outage, and paging."""
