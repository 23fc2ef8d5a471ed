"""Dealing a table card by card, on threads or a cluster."""
