"""Looks: reading only a board's first page between scans. A look can bring the next scan forward, and nothing else."""
