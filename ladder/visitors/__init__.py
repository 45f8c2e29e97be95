"""The public forms. They open review tasks, which `api` knows nothing of."""
