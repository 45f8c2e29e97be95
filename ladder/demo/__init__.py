"""The demo's fictional employers."""
