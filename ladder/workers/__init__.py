"""Running many scans: RQ tasks, threads, processes and the scheduler."""
