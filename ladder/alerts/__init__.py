"""Announcing the new jobs of saved searches: to chat services, to webhooks, and to students by e-mail."""
