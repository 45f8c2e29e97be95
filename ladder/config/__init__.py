"""Reading the operator's settings, and preparing the process."""
