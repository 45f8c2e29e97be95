"""Measuring the fact rules against labelled data."""
