"""Files for the maintainers of job lists: a README's tables, and a listings.json."""
