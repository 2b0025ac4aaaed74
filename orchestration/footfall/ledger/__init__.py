"""The ledger: which files are live and what work is waiting. One transaction here is a commit."""
