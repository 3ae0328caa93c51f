"""Viewer, video and plots."""
