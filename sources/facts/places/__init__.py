"""Resolving the places of a posting on GeoNames and ISO 3166."""
