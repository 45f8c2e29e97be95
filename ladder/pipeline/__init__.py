"""One scan from claim to commit, and carrying its changes on to jobs and review tasks."""
