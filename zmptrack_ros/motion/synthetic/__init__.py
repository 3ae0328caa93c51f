"""Motions made by code: the built-in clips, and the steps that join any clip to a stand."""
